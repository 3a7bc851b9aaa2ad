#include "dotnet-roles.h"

#include <string.h>

#define THREADING "System.Threading."
#define POOL THREADING "PortableThreadPool+"

/* A blocking role extends to the framework code beneath the method. So a method that can run
 * other work while it waits, as Task.Wait does, must not be listed: what it blocks in is. The
 * first pattern to match wins. */
static const struct
{
  const char *pattern;
  EmberRole role;
} roles[] = {
  { THREADING "Thread.*PollGC*", EMBER_ROLE_SAFE_POINT },
  { "dynamicClass.IL_STUB_PInvoke", EMBER_ROLE_STUB },

  /* The calls in which these wait are inlined, or have no name. */
  { "System.Net.Sockets.SocketAsyncEngine.EventLoop", EMBER_ROLE_IDLE_LOOP },
  { POOL "WorkerThread.WorkerThreadStart", EMBER_ROLE_IDLE_LOOP },
  { POOL "GateThread.GateThreadStart", EMBER_ROLE_IDLE_LOOP },
  { POOL "IOCompletionPoller.Poll", EMBER_ROLE_IDLE_LOOP },
  { THREADING "TimerQueue.TimerThread", EMBER_ROLE_IDLE_LOOP },
  { "System.IO.FileSystemWatcher+*.ProcessEvents", EMBER_ROLE_IDLE_LOOP },
  { "System.Windows.Forms.*MessageLoop*", EMBER_ROLE_IDLE_LOOP },

  { "*.<Main>", EMBER_ROLE_AWAITS_WORK },
  { "Microsoft.AspNetCore.Builder.WebApplication.Run", EMBER_ROLE_AWAITS_WORK },
  { "Microsoft.AspNetCore.Hosting.WebHostExtensions.Run", EMBER_ROLE_AWAITS_WORK },
  { "Microsoft.Extensions.Hosting.HostingAbstractionsHostExtensions.*", EMBER_ROLE_AWAITS_WORK },
  { "System.Collections.Concurrent.BlockingCollection`1*Take*", EMBER_ROLE_AWAITS_WORK },
  { THREADING "ThreadPoolWorkQueue.Dispatch", EMBER_ROLE_DOES_WORK },

  { THREADING "LowLevelLifoSemaphore.*Wait*", EMBER_ROLE_BLOCKS_IDLE },
  { "Interop+Sys.WaitForSocketEvents", EMBER_ROLE_BLOCKS_IDLE },
  { "Interop+Kernel32.GetQueuedCompletionStatus*", EMBER_ROLE_BLOCKS_IDLE },
  { "System.Console.Read*", EMBER_ROLE_BLOCKS_IDLE },
  { "System.ConsolePal*.Read*", EMBER_ROLE_BLOCKS_IDLE },
  { "System.IO.StdInReader.*", EMBER_ROLE_BLOCKS_IDLE },
  { "Interop+Sys.ReadStdin", EMBER_ROLE_BLOCKS_IDLE },
  { "System.IO.Pipes.PipeStream.Read", EMBER_ROLE_BLOCKS_IDLE },
  { "System.IO.Pipes.PipeStream.ReadCore", EMBER_ROLE_BLOCKS_IDLE },
  { "System.IO.Pipes.NamedPipeServerStream.WaitForConnection", EMBER_ROLE_BLOCKS_IDLE },
  { "System.IO.FileSystemWatcher+*.TryReadEvent", EMBER_ROLE_BLOCKS_IDLE },
  { "System.Net.Sockets.Socket.Accept", EMBER_ROLE_BLOCKS_IDLE },
  { "System.Windows.Threading.Dispatcher.GetMessage", EMBER_ROLE_BLOCKS_IDLE },

  { THREADING "Monitor.*Enter*", EMBER_ROLE_BLOCKS_ON_LOCK },
  { THREADING "Lock.TryEnterSlow", EMBER_ROLE_BLOCKS_ON_LOCK },
  { THREADING "LowLevelLock.WaitAndAcquire", EMBER_ROLE_BLOCKS_ON_LOCK },
  { THREADING "SpinLock.ContinueTryEnter*", EMBER_ROLE_BLOCKS_ON_LOCK },
  { THREADING "ReaderWriterLockSlim.WaitOnEvent", EMBER_ROLE_BLOCKS_ON_LOCK },

  { "System.IO.RandomAccess.*AtOffset", EMBER_ROLE_BLOCKS_ON_FILE },
  { "System.IO.Strategies.*.Flush", EMBER_ROLE_BLOCKS_ON_FILE },
  { "System.IO.Strategies.*.FlushToDisk", EMBER_ROLE_BLOCKS_ON_FILE },
  { "System.IO.Strategies.OSFileStreamStrategy.Read", EMBER_ROLE_BLOCKS_ON_FILE },
  { "System.IO.Strategies.OSFileStreamStrategy.Write", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.Read", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.Write", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.PRead*", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.PWrite*", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.FSync", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.MSync", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Sys.CopyFile", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Kernel32.ReadFile*", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Kernel32.WriteFile*", EMBER_ROLE_BLOCKS_ON_FILE },
  { "Interop+Kernel32.FlushFileBuffers", EMBER_ROLE_BLOCKS_ON_FILE },

  { "System.Net.Sockets.Socket.Receive", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "System.Net.Sockets.Socket.ReceiveFrom", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "System.Net.Sockets.Socket.Connect", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "System.Net.Sockets.Socket.Poll", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "System.Net.Sockets.Socket.Select", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "System.Net.NameResolutionPal.TryGetAddrInfo", EMBER_ROLE_BLOCKS_ON_NETWORK },
  { "Interop+Sys.Poll", EMBER_ROLE_BLOCKS_ON_NETWORK },

  { "System.ConsolePal*.Write", EMBER_ROLE_BLOCKS },
  { "System.IO.Pipes.PipeStream.WriteCore", EMBER_ROLE_BLOCKS },
  { THREADING "Monitor.*Wait", EMBER_ROLE_BLOCKS },
  { THREADING "Condition.Wait", EMBER_ROLE_BLOCKS },
  { THREADING "WaitHandle.*Wait*", EMBER_ROLE_BLOCKS },
  { THREADING "WaitSubsystem*.Wait*", EMBER_ROLE_BLOCKS },
  { THREADING "LowLevelMonitor.Wait*", EMBER_ROLE_BLOCKS },
  { THREADING "LowLevelSpinWaiter.*Wait*", EMBER_ROLE_BLOCKS },
  { THREADING "ManualResetEventSlim.Wait", EMBER_ROLE_BLOCKS },
  { THREADING "SemaphoreSlim.Wait", EMBER_ROLE_BLOCKS },
  { THREADING "SemaphoreSlim.WaitUntilCountOrTimeout", EMBER_ROLE_BLOCKS },
  { THREADING "Tasks.Task.SpinThenBlockingWait", EMBER_ROLE_BLOCKS },
  { THREADING "SpinWait.SpinOnce*", EMBER_ROLE_BLOCKS },
  { THREADING "Thread.*Sleep*", EMBER_ROLE_BLOCKS },
  { THREADING "Thread.*Join*", EMBER_ROLE_BLOCKS },
  { THREADING "Thread.Yield*", EMBER_ROLE_BLOCKS },
  { "Interop+Sys.LowLevelMonitor_*Wait", EMBER_ROLE_BLOCKS },
  { "Interop+Kernel32.WaitFor*Object*", EMBER_ROLE_BLOCKS },
  { "System.GC.*WaitForPendingFinalizers*", EMBER_ROLE_BLOCKS },
};

/* The format does not record the names that programs give their threads. */
static const struct
{
  const char *pattern;
  const char *name;
} thread_names[] = {
  { POOL "WorkerThread.*", "Pool worker" },
  { THREADING "_ThreadPoolWaitCallback.*", "Pool worker" },
  { POOL "GateThread.*", "Pool gate" },
  { POOL "WaitThread.*", "Pool wait" },
  { THREADING "TimerQueue.TimerThread", "Timer" },
  { "System.Net.Sockets.SocketAsyncEngine.EventLoop", "Sockets" },
  { "System.GC.RunFinalizers", "Finalizer" },
  { "System.Diagnostics.Tracing.CounterGroup.PollForValues", "Counters" },
  { "System.Diagnostics.Metrics.AggregationManager.CollectWorker", "Metrics" },
  { "System.IO.FileSystemWatcher+*.ProcessEvents", "File watcher" },
  { "Microsoft.AspNetCore.*.Heartbeat.TimerLoop", "Kestrel timer" },
  { "Microsoft.Extensions.Logging.Console.*.ProcessLogQueue", "Console logger" },
};

static const struct
{
  const char *pattern;
  EmberTrait trait;
} traits[] = {
  { "*[]", EMBER_TRAIT_NONE },
  { "AsyncStateMachineBox`*", EMBER_TRAIT_STATE_MACHINE },
  { "<*>d__*", EMBER_TRAIT_STATE_MACHINE },
  { "<>c__DisplayClass*", EMBER_TRAIT_CLOSURE },
  { "System.Action", EMBER_TRAIT_DELEGATE },
  { "System.Action`*", EMBER_TRAIT_DELEGATE },
  { "System.Func`*", EMBER_TRAIT_DELEGATE },
  { "System.Predicate`*", EMBER_TRAIT_DELEGATE },
  { "System.Comparison`*", EMBER_TRAIT_DELEGATE },
  { "System.EventHandler*", EMBER_TRAIT_DELEGATE },
  { "System.AsyncCallback", EMBER_TRAIT_DELEGATE },
  { THREADING "*Callback", EMBER_TRAIT_DELEGATE },
};

/* Most names fail on the plain start of a pattern, which spares compiling it. */
static gboolean
matches (const char *pattern, const char *name)
{
  return strncmp (pattern, name, strcspn (pattern, "*")) == 0 && g_pattern_match_simple (pattern, name);
}

EmberRole
dotnet_role_of_method (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (matches (roles[i].pattern, name))
      return roles[i].role;
  return EMBER_ROLE_NONE;
}

const char *
dotnet_thread_name_of_method (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (thread_names); i++)
    if (matches (thread_names[i].pattern, name))
      return thread_names[i].name;
  return NULL;
}

gboolean
dotnet_is_entry_point (const char *name)
{
  return g_str_has_suffix (name, ".Main") || g_str_has_suffix (name, ".<Main>") ||
         g_str_has_suffix (name, ".<Main>$");
}

EmberTrait
dotnet_trait_of_type (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (traits); i++)
    if (matches (traits[i].pattern, name))
      return traits[i].trait;
  return EMBER_TRAIT_NONE;
}
