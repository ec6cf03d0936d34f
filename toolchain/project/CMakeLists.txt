refract_library(refract_project
  SOURCES block_reader.cpp build_module.cpp build_record.cpp constants.cpp
          lexer.cpp lock_file.cpp manifest.cpp package_folder.cpp
          package_graph.cpp project.cpp resolve.cpp settings.cpp syntax.cpp
  DEPS refract_base refract_cc refract_check refract_packager refract_targets)
