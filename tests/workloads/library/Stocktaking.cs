using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Library;

/// <summary>Stalls the calling thread. Each method returns how long it was blocked, in milliseconds.</summary>
public static class Stocktaking
{
    static readonly object Ledger = new();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static double WaitForLedger()
    {
        using var taken = new ManualResetEvent(false);
        new Thread(() =>
        {
            lock (Ledger)
            {
                taken.Set();
                Thread.Sleep(400);
            }
        }).Start();
        taken.WaitOne();

        var clock = Stopwatch.StartNew();
        lock (Ledger)
            return clock.Elapsed.TotalMilliseconds;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static double WaitForDelivery()
    {
        var clock = Stopwatch.StartNew();
        Task.Delay(250).Wait();
        return clock.Elapsed.TotalMilliseconds;
    }
}
