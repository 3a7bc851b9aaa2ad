#include "native-waits.h"

#include <string.h>

const NativeReasonInfo native_reasons[NATIVE_N_REASONS] = {
  [NATIVE_REASON_UNKNOWN] = { "[blocked]", EMBER_ROLE_BLOCKS },
  [NATIVE_REASON_LOCK] = { "[blocked on a lock]", EMBER_ROLE_BLOCKS_ON_LOCK, "Lock wait", EMBER_SPAN_LOCK },
  [NATIVE_REASON_CONDITION] = { "[blocked on a condition]", EMBER_ROLE_BLOCKS, "Condition wait",
                                EMBER_SPAN_WAIT },
  [NATIVE_REASON_FUTEX] = { "[blocked on a lock or condition]", EMBER_ROLE_BLOCKS, "Lock or condition wait",
                            EMBER_SPAN_WAIT },
  [NATIVE_REASON_FILE] = { "[blocked on a file]", EMBER_ROLE_BLOCKS_ON_FILE, "File IO", EMBER_SPAN_FILE },
  [NATIVE_REASON_SOCKET] = { "[blocked on a socket]", EMBER_ROLE_BLOCKS_ON_NETWORK, "Socket IO",
                             EMBER_SPAN_SOCKET },
  [NATIVE_REASON_SLEEP] = { "[sleeping]", EMBER_ROLE_BLOCKS, "Sleep", EMBER_SPAN_WAIT },
  [NATIVE_REASON_CHILD] = { "[waiting for a child process]", EMBER_ROLE_BLOCKS, "Child process",
                            EMBER_SPAN_WAIT },
  [NATIVE_REASON_FULL_PIPE] = { "[blocked on output]", EMBER_ROLE_BLOCKS, "Blocked output", EMBER_SPAN_WAIT },
  [NATIVE_REASON_PIPE] = { "[waiting for input]", EMBER_ROLE_BLOCKS_IDLE },
  [NATIVE_REASON_EVENTS] = { "[waiting for events]", EMBER_ROLE_BLOCKS_IDLE },
};

typedef struct
{
  const char *part;
  NativeReason reason;
} Rule;

static const Rule call_rules[] = {
  { "futex-mutex", NATIVE_REASON_LOCK },
  { "futex-condition", NATIVE_REASON_CONDITION },
  { "flock", NATIVE_REASON_LOCK },
  { "fcntl", NATIVE_REASON_LOCK },
  { "nanosleep", NATIVE_REASON_SLEEP },
  { "accept", NATIVE_REASON_EVENTS },
  { "poll", NATIVE_REASON_EVENTS },
  { "select", NATIVE_REASON_EVENTS },
  { "sig", NATIVE_REASON_EVENTS },
  { "pause", NATIVE_REASON_EVENTS },
  { "wait4", NATIVE_REASON_CHILD },
  { "waitid", NATIVE_REASON_CHILD },
  { "sync", NATIVE_REASON_FILE },
  { "io_getevents", NATIVE_REASON_FILE },
  { NULL },
};

/* The kernel's names change between releases, so these are parts that have lasted. */
static const Rule channel_rules[] = {
  { "futex", NATIVE_REASON_FUTEX },
  { "nanosleep", NATIVE_REASON_SLEEP },
  { "poll", NATIVE_REASON_EVENTS },
  { "select", NATIVE_REASON_EVENTS },
  { "accept", NATIVE_REASON_EVENTS },
  { "sig", NATIVE_REASON_EVENTS },
  { "eventfd", NATIVE_REASON_EVENTS },
  { "wait_for_partner", NATIVE_REASON_PIPE },
  { "pipe_write", NATIVE_REASON_FULL_PIPE },
  { "pipe", NATIVE_REASON_PIPE },
  { "tty", NATIVE_REASON_PIPE },
  { "do_wait", NATIVE_REASON_CHILD },
  { "sk_", NATIVE_REASON_SOCKET },
  { "sock", NATIVE_REASON_SOCKET },
  { "unix_", NATIVE_REASON_SOCKET },
  { "inet_", NATIVE_REASON_SOCKET },
  { "packets", NATIVE_REASON_SOCKET },
  { "bio_", NATIVE_REASON_FILE },
  { "blk_", NATIVE_REASON_FILE },
  { "io_schedule", NATIVE_REASON_FILE },
  { "folio", NATIVE_REASON_FILE },
  { "on_page", NATIVE_REASON_FILE },
  { "buffer", NATIVE_REASON_FILE },
  { "dirty", NATIVE_REASON_FILE },
  { "jbd2", NATIVE_REASON_FILE },
  { "ext4", NATIVE_REASON_FILE },
  { "xfs", NATIVE_REASON_FILE },
  { "btrfs", NATIVE_REASON_FILE },
  { "nfs", NATIVE_REASON_FILE },
  { "rq_qos", NATIVE_REASON_FILE },
  { NULL },
};

static NativeReason
apply (const Rule *rules, const char *text)
{
  while (rules->part != NULL && strstr (text, rules->part) == NULL)
    rules++;
  return rules->reason;
}

NativeReason
native_reason_classify (const char *call,
                        const char *channel,
                        const char *target,
                        gboolean is_uninterruptible)
{
  NativeReason reason = apply (call_rules, call);
  gboolean is_stream = g_str_has_prefix (target, "pipe:") || g_str_has_prefix (target, "/dev/pts/") ||
                       g_str_has_prefix (target, "/dev/tty") || strstr (channel, "pipe") != NULL;

  if (reason != NATIVE_REASON_UNKNOWN)
    return reason;
  if (g_str_has_prefix (target, "socket:"))
    return NATIVE_REASON_SOCKET;
  if (g_str_has_prefix (target, "anon_inode:"))
    return NATIVE_REASON_EVENTS;
  if (is_stream && target[0] != '\0')
    return strstr (call, "write") != NULL ? NATIVE_REASON_FULL_PIPE : NATIVE_REASON_PIPE;
  if (target[0] == '/' && (is_uninterruptible || !g_str_has_prefix (target, "/dev/")))
    return NATIVE_REASON_FILE;
  return apply (channel_rules, channel);
}
