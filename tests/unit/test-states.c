#include "drawn-trace.h"
#include "ember-span-list.h"

#define POOL "System.Threading.PortableThreadPool+WorkerThread.WorkerThreadStart "
#define DISPATCH "System.Threading.ThreadPoolWorkQueue.Dispatch "
#define SOCKETS "System.Net.Sockets.SocketAsyncEngine.EventLoop "
#define TIMER "System.Threading.TimerQueue.TimerThread "
#define WAIT "System.Threading.WaitHandle.WaitOne "
#define READ_FILE "System.IO.RandomAccess.ReadAtOffset "

static const struct
{
  const char *name;
  const char *stack;
  EmberState state;
} stacks[] = {
  { "own-code", "Shop.Main Shop.Pay", EMBER_STATE_RUNNING },
  { "native-call", "Shop.Main Interop+Crypto.Hash ?", EMBER_STATE_RUNNING },
  { "pipe-read", "Shop.Main System.IO.Pipes.PipeStream.Read Interop+Sys.Read ?", EMBER_STATE_IDLE },
  { "pipe-read-on-socket", "Shop.Main System.IO.Pipes.PipeStream.Read System.Net.Sockets.Socket.Receive",
    EMBER_STATE_IDLE },
  { "console-read", "Shop.Main System.Console.ReadLine ?", EMBER_STATE_IDLE },
  { "file-read", "Shop.Main " READ_FILE "Interop+Sys.PRead ?", EMBER_STATE_FILE },
  { "socket-read", "Shop.Main System.Net.Sockets.Socket.Receive ?", EMBER_STATE_NETWORK },
  { "monitor", "Shop.Main System.Threading.Monitor.Enter_Slowpath ?", EMBER_STATE_LOCK },
  { "sleep", "Shop.Main System.Threading.Thread.Sleep", EMBER_STATE_WAITING },
  { "idle-pool", POOL "System.Threading.LowLevelLifoSemaphore.Wait ?", EMBER_STATE_IDLE },
  { "busy-pool", POOL DISPATCH "System.Text.Json.Parse", EMBER_STATE_RUNNING },
  { "blocked-pool", POOL DISPATCH WAIT, EMBER_STATE_WAITING },
  { "unnamed-under-socket-loop", SOCKETS "?", EMBER_STATE_IDLE },
  { "stub-under-socket-loop", SOCKETS "dynamicClass.IL_STUB_PInvoke ?", EMBER_STATE_IDLE },
  { "work-under-socket-loop", SOCKETS "System.Net.Sockets.SocketAsyncContext.HandleEvents ?",
    EMBER_STATE_RUNNING },
  { "timer", TIMER WAIT, EMBER_STATE_IDLE },
  { "host", "Shop.Main Microsoft.AspNetCore.Builder.WebApplication.Run " WAIT, EMBER_STATE_IDLE },
  { "own-code-beneath-a-wait", "Shop.Main " WAIT "Shop.Context.Pump System.Math.Pow", EMBER_STATE_RUNNING },
  { "wait-in-a-cut-stack", "... " WAIT, EMBER_STATE_WAITING },
};

static void
test_state_of_stack (gconstpointer data)
{
  gsize i = GPOINTER_TO_SIZE (data);
  g_autofree char *picture = g_strconcat (stacks[i].stack, " 5", NULL);
  g_autoptr (EmberProfile) active = ember_test_profile (picture, QUERY ());
  g_autoptr (EmberProfile) wall = ember_profile_new (active->trace, &QUERY (.metric = "wall"));

  g_assert_cmpint (active->trace->states[0], ==, stacks[i].state);
  g_assert_cmpstr (active->query.metric, ==, "active");
  g_assert_cmpint (active->total[0].weight, ==, stacks[i].state == EMBER_STATE_RUNNING ? MS (5) : 0);
  g_assert_cmpint (wall->total[0].weight, ==, MS (5));
}

static void
test_recorded_contention_is_not_active (void)
{
  g_autoptr (EmberProfile) active = ember_test_profile ("thread=1  Shop.Reserve  2\n"
                                                        "thread=1  Shop.Reserve  4\n"
                                                        "thread=1  Shop.Reserve  3\n"
                                                        "thread=2  Shop.Hold     6\n"
                                                        "thread=1  as=lock  at=3  Shop.Reserve  4\n",
                                                        QUERY ());
  g_autoptr (EmberProfile) lock = ember_profile_new (active->trace, &QUERY (.metric = "lock"));

  ember_assert_tree (active, "Shop.Hold     total 6  self 6\n"
                             "Shop.Reserve  total 5  self 5\n");
  ember_assert_tree (lock, "Shop.Reserve  total 4  self 4\n");
}

static void
test_unfinished_contention_covers_the_last_sample (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("Shop.Reserve  5\n"
                                                   "as=lock  at=1  is=unfinished  Shop.Reserve  4\n");

  g_assert_cmpint (trace->states[0], ==, EMBER_STATE_LOCK);
}

static void
test_idle_waits_are_dropped (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile ("thread=1  as=wait  " TIMER WAIT "  900\n"
                                                         "thread=2  as=wait  Shop.Pay  " WAIT "  7\n",
                                                         QUERY (.metric = "wait"));

  g_assert_cmpuint (profile->trace->spans[EMBER_SPAN_WAIT]->len, ==, 1);
  ember_assert_tree (profile, "Shop.Pay                               total 7  self 0\n"
                              "  System.Threading.WaitHandle.WaitOne  total 7  self 7\n");
}

static void
assert_file_span (const EmberTrace *trace, guint position, guint32 thread, EmberRange range, const char *name)
{
  const EmberSpan *span = &g_array_index (trace->spans[EMBER_SPAN_FILE], EmberSpan, position);

  g_assert_cmpuint (span->thread, ==, thread);
  g_assert_cmpint (span->start, ==, range.from);
  g_assert_cmpint (ember_span_end (span), ==, range.to);
  g_assert_true (span->flags & EMBER_SPAN_INFERRED);
  g_assert_true (g_str_has_suffix (ember_trace_get_string (trace, span->name), name));
}

static void
test_file_io_is_inferred (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("Shop.Load  " READ_FILE "?      2\n"
                                                   "Shop.Load  " READ_FILE "?      3\n"
                                                   "Shop.Load                      1\n"
                                                   "Shop.Load  " READ_FILE "?      2\n"
                                                   "Shop.Load  Interop+Sys.FSync   4\n"
                                                   "thread=2  at=1  Shop.Load  " READ_FILE "  2\n");

  g_assert_true (ember_trace_has_recorded (trace, EMBER_SPAN_FILE));
  g_assert_cmpuint (trace->spans[EMBER_SPAN_FILE]->len, ==, 4);
  assert_file_span (trace, 0, 1, (EmberRange){ 0, MS (5) }, "(inferred): ReadAtOffset");
  assert_file_span (trace, 1, 2, (EmberRange){ MS (1), MS (3) }, "ReadAtOffset");
  assert_file_span (trace, 2, 1, (EmberRange){ MS (6), MS (8) }, "ReadAtOffset");
  assert_file_span (trace, 3, 1, (EmberRange){ MS (8), MS (12) }, "FSync");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (stacks); i++)
    {
      g_autofree char *path = g_strconcat ("/states/stack/", stacks[i].name, NULL);

      g_test_add_data_func (path, GSIZE_TO_POINTER (i), test_state_of_stack);
    }
  g_test_add_func ("/states/recorded-contention-is-not-active", test_recorded_contention_is_not_active);
  g_test_add_func ("/states/unfinished-contention-covers-the-last-sample",
                   test_unfinished_contention_covers_the_last_sample);
  g_test_add_func ("/states/idle-waits-are-dropped", test_idle_waits_are_dropped);
  g_test_add_func ("/states/file-io-is-inferred", test_file_io_is_inferred);
  return g_test_run ();
}
