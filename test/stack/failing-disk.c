// Makes the disk fail for the process that preloads this. While the file FAILING_ORDER exists, it holds
// "CALLS ERRNO PERCENT TEXT": those calls fail so often, for paths under FAILING_FOLDER that hold the text.
// CALLS has a letter for each kind: w to write, s to sync, r to read, and n to make or change a name.
// As with bad sectors, it is always the same files that cannot be read.
// Each failure makes the file FAILING_STRUCK.
// With an ERRNO of 0, a write says that it worked, and writes nothing.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned long hash_of(const char *text) {
  unsigned long hash = 5381;
  while (*text) hash = hash * 33 + *text++;
  return hash;
}

static int fails(char kind, const char *path) {
  const char *folder = getenv("FAILING_FOLDER");
  if (!folder || strncmp(path, folder, strlen(folder)) != 0) return 0;
  char order[64] = "", calls[8], text[32];
  int before = errno, file = open(getenv("FAILING_ORDER"), O_RDONLY), code, percent;
  if (file >= 0) syscall(SYS_read, file, order, sizeof order - 1), close(file);
  int strikes = sscanf(order, "%7s %d %d %31s", calls, &code, &percent, text) == 4 && strchr(calls, kind) &&
                strstr(path, text) && (kind == 'r' ? hash_of(path) : random()) % 100 < percent;
  if (strikes) close(creat(getenv("FAILING_STRUCK"), 0600));
  errno = strikes ? code : before;
  return strikes;
}

static int fails_on(char kind, int file) {
  char name[32], path[1024] = "";
  snprintf(name, sizeof name, "/proc/self/fd/%d", file);
  return readlink(name, path, sizeof path - 1) > 0 && fails(kind, path);
}

ssize_t write(int file, const void *bytes, size_t count) {
  if (!fails_on('w', file)) return syscall(SYS_write, file, bytes, count);
  return errno ? -1 : (ssize_t)count;
}
ssize_t read(int file, void *bytes, size_t count) {
  return fails_on('r', file) ? -1 : syscall(SYS_read, file, bytes, count);
}
ssize_t pread(int file, void *bytes, size_t count, off_t at) {
  return fails_on('r', file) ? -1 : syscall(SYS_pread64, file, bytes, count, at);
}
int fsync(int file) { return fails_on('s', file) ? -1 : syscall(SYS_fsync, file); }
int fdatasync(int file) { return fails_on('s', file) ? -1 : syscall(SYS_fdatasync, file); }
int mkdir(const char *path, mode_t mode) { return fails('n', path) ? -1 : mkdirat(AT_FDCWD, path, mode); }
int link(const char *from, const char *to) { return fails('n', to) ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0); }
int rename(const char *from, const char *to) { return fails('n', to) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to); }
