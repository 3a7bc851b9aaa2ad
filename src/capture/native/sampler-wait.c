#include "sampler-wait.h"

#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sampler-proc.h"

/* The value of a mutex of glibc's, or of Rust's, that others are waiting for. */
#define MUTEX_CONTENDED 2

enum
{
  WORD_NUMBER,
  WORD_FIRST,
  WORD_SECOND,
  WORD_THIRD,
  WORD_SP = 7,
  WORD_PC,
  N_WORDS
};

#define CALL(name)           \
  {                          \
    SYS_##name, #name, FALSE \
  }
#define FILE_CALL(name)     \
  {                         \
    SYS_##name, #name, TRUE \
  }

static const struct
{
  long number;
  const char *name;
  gboolean has_descriptor;
} calls[] = {
  FILE_CALL (read),
  FILE_CALL (readv),
  FILE_CALL (pread64),
  FILE_CALL (preadv),
  FILE_CALL (preadv2),
  FILE_CALL (write),
  FILE_CALL (writev),
  FILE_CALL (pwrite64),
  FILE_CALL (pwritev),
  FILE_CALL (pwritev2),
  FILE_CALL (fsync),
  FILE_CALL (fdatasync),
  FILE_CALL (sync_file_range),
  FILE_CALL (syncfs),
  FILE_CALL (ftruncate),
  FILE_CALL (fallocate),
  FILE_CALL (getdents64),
  FILE_CALL (sendfile),
  FILE_CALL (flock),
  FILE_CALL (fcntl),
  FILE_CALL (recvfrom),
  FILE_CALL (recvmsg),
  FILE_CALL (recvmmsg),
  FILE_CALL (sendto),
  FILE_CALL (sendmsg),
  FILE_CALL (sendmmsg),
  FILE_CALL (connect),
  FILE_CALL (accept),
  FILE_CALL (accept4),
  CALL (futex),
  CALL (nanosleep),
  CALL (clock_nanosleep),
  CALL (restart_syscall),
  CALL (ppoll),
  CALL (pselect6),
  CALL (epoll_pwait),
  CALL (wait4),
  CALL (waitid),
  CALL (rt_sigtimedwait),
  CALL (rt_sigsuspend),
  CALL (openat),
  CALL (close),
  CALL (msync),
  CALL (io_getevents),
  CALL (io_uring_enter),
#ifdef SYS_poll
  CALL (poll),
  CALL (select),
  CALL (epoll_wait),
  CALL (pause),
#endif
};

static void
describe_futex (SamplerWait *self, const guint64 *words)
{
  int operation = (int) words[WORD_SECOND] & FUTEX_CMD_MASK;

  self->call = operation == FUTEX_LOCK_PI ||
                       (operation == FUTEX_WAIT && (guint32) words[WORD_THIRD] == MUTEX_CONTENDED)
                   ? "futex-mutex"
                   : "futex-condition";
  g_snprintf (self->target, sizeof self->target, "0x%" G_GINT64_MODIFIER "x", words[WORD_FIRST]);
}

static void
name_descriptor (SamplerWait *self, GPid pid, int descriptor)
{
  g_autofree char *link = g_strdup_printf ("/proc/%d/fd/%d", pid, descriptor);
  g_autofree char *name = g_file_read_link (link, NULL);

  if (name != NULL)
    g_strlcpy (self->target, name, sizeof self->target);
}

/* The line is the call's number, six arguments, sp and pc. A fault has -1 and no arguments. */
static void
read_call (SamplerWait *self, GPid pid, GPid tid)
{
  guint64 words[N_WORDS];
  char line[256];
  char *rest = line;

  if (!sampler_read_text (line, sizeof line, "/proc/%d/task/%d/syscall", pid, tid) ||
      !g_ascii_isdigit (line[0]))
    return;
  for (guint i = 0; i < N_WORDS; i++)
    words[i] = g_ascii_strtoull (rest, &rest, 0);
  self->sp = words[WORD_SP];
  self->pc = words[WORD_PC];

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    if ((guint64) calls[i].number == words[WORD_NUMBER])
      {
        self->call = calls[i].name;
        if (calls[i].has_descriptor)
          name_descriptor (self, pid, (int) words[WORD_FIRST]);
      }
  if (words[WORD_NUMBER] == SYS_futex)
    describe_futex (self, words);
}

gboolean
sampler_wait_read (SamplerWait *self, GPid pid, GPid tid)
{
  char status[128];
  const char *name_end;

  sampler_read_text (status, sizeof status, "/proc/%d/task/%d/stat", pid, tid);
  name_end = strrchr (status, ')');
  if (name_end == NULL || !(g_str_has_prefix (name_end, ") S") || g_str_has_prefix (name_end, ") D")))
    return FALSE;

  *self = (SamplerWait){ .call = "", .is_uninterruptible = name_end[2] == 'D' };
  sampler_read_text (self->channel, sizeof self->channel, "/proc/%d/task/%d/wchan", pid, tid);
  if (g_str_equal (self->channel, "0"))
    self->channel[0] = '\0';
  read_call (self, pid, tid);
  return TRUE;
}

gsize
sampler_wait_copy_stack (const SamplerWait *self, GPid pid, guint8 *stack)
{
  enum
  {
    STEP = 4096
  };
  struct iovec ours = { stack, SAMPLER_WAIT_STACK_SIZE };
  struct iovec pages[SAMPLER_WAIT_STACK_SIZE / STEP];
  guint64 address = self->sp;
  gssize size;

  if (self->sp == 0)
    return 0;
  /* A piece is copied whole or not at all, and the stack may end at any page. */
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      pages[i] = (struct iovec){ GSIZE_TO_POINTER (address), STEP - address % STEP };
      address += pages[i].iov_len;
    }
  size = process_vm_readv (pid, &ours, 1, pages, G_N_ELEMENTS (pages), 0);
  return MAX (size, 0) / sizeof (guint64) * sizeof (guint64);
}
