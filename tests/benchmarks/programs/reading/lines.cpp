// The twin of lines.psm.

#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>

int main(int /*argc*/, char** argv) {
  int count = 0;
  size_t bytes = 0;
  int untidy = 0;
  std::ifstream file(argv[1]);
  for (std::string line; std::getline(file, line);) {
    ++count;
    bytes += line.size();
    if (line.ends_with(' ')) ++untidy;
  }
  std::cout << count << ' ' << bytes << ' ' << untidy << '\n';
}
