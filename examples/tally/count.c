#include <stdio.h>

#include "tally.h"

int main(int argc, char** argv) {
  tally_Counter* counter = tally_new();
  for (int index = 1; index < argc; ++index) {
    if (tally_add(counter, argv[index]) == 2) {
      printf("%s is repeated\n", argv[index]);
    }
  }
  tally_Summary summary;
  tally_summarize(counter, &summary);
  printf("%d words, %d distinct\n", summary.total, summary.distinct);
  tally_free(counter);
  return 0;
}
