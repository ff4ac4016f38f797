// The functions of glibc 2.36 that the tarball's libraries need. See package.sh.

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

void arc4random_buf(void* buffer, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t count = getrandom((char*)buffer + done, length - done, 0);
    if (count < 0 && errno != EINTR) abort();
    if (count > 0) done += (size_t)count;
  }
}

uint32_t arc4random(void) {
  uint32_t number = 0;
  arc4random_buf(&number, sizeof number);
  return number;
}
