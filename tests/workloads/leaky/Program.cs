// A process with planted retention problems, for heap snapshots.
//
//   dotnet leaky.dll [SIZE [LINKS]]
//
// SIZE is the cache entries added per round (default 2000), LINKS the length of the chain (200000).
//
// It plants everything, leaks one round, prints "ready PID" and reads lines from stdin:
//   grow    leak one more round, then print "grown ROUNDS"
//   quit    exit (so does end of input)
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Leaky;

// 1. Subscribers of a static event that never unsubscribe. Grows.
static class SettingsBus
{
    public static event EventHandler SettingsChanged;
    public static void Raise() => SettingsChanged?.Invoke(null, EventArgs.Empty);
}

sealed class PhotoViewModel
{
    readonly byte[] pixels = new byte[100_000];
    public PhotoViewModel() => SettingsBus.SettingsChanged += OnSettingsChanged;
    void OnSettingsChanged(object sender, EventArgs e) => pixels[0]++;
}

// 2. A static cache with no eviction. Grows. Entries also point at older entries.
sealed class CachedQuote
{
    public readonly double[] Prices = new double[8];
    public CachedQuote Related;
}

static class QuoteCache
{
    static readonly Dictionary<string, CachedQuote> QuotesByKey = new();
    static readonly Random Pick = new(1);

    public static void AddOne()
    {
        int n = QuotesByKey.Count;
        QuotesByKey.TryGetValue("quote-" + Pick.Next(n + 1), out CachedQuote related);
        QuotesByKey["quote-" + n] = new CachedQuote { Related = related };
    }
}

// 3. Captured by the callback of a timer that nobody disposes.
sealed class ReportDraft { public readonly char[] Text = new char[300_000]; }

// 4. An Annotation lives as long as its Widget does, through a ConditionalWeakTable.
sealed class Widget { }
sealed class Annotation { public readonly byte[] Ink = new byte[20_000]; }

// 5. The Gallery owns the thumbnails. Weak references to them must change nothing.
sealed class Gallery { public readonly List<Thumbnail> Items = new(); }
sealed class Thumbnail { public readonly byte[] Pixels = new byte[30_000]; }
sealed class WeakOnly { }   // only weakly referenced, so no snapshot contains it

// 6. A ring, linked both ways, entered at one node.
sealed class RingNode
{
    public RingNode Next, Previous;
    public readonly byte[] Data = new byte[5_000];
}

// 7. A diamond. The Workspace retains the document; neither pane does.
sealed class Workspace { public EditorPane Editor; public PreviewPane Preview; }
sealed class EditorPane { public SharedDocument Document; }
sealed class PreviewPane { public SharedDocument Document; }
sealed class SharedDocument { public readonly byte[] Content = new byte[900_000]; }

// 8. A chain too deep for recursion.
sealed class Journal { public JournalLink Head; }
sealed class JournalLink { public JournalLink Next; }

// 9. Held only by a local variable of a waiting thread.
sealed class StackOnlyJob { public readonly byte[] Scratch = new byte[700_000]; }

// 10. Held only by a pinned GCHandle.
[StructLayout(LayoutKind.Sequential, Size = 4_000)]
struct PinnedFrame { public long First; }

// 11. One finalizer blocks, so the garbage behind it waits in the finalizer queue.
sealed class StuckFinalizer
{
    public static readonly ManualResetEventSlim Entered = new();
    ~StuckFinalizer() { Entered.Set(); Program.Quit.Wait(); }
}

sealed class UnclosedFile
{
    readonly byte[] buffer = new byte[8_000];
    ~UnclosedFile() => buffer[0] = 0;
}

// 12. A name that is not ASCII, held by a thread-static field.
sealed class Größe計測 { public readonly int[] Samples = new int[10_000]; }

static class Program
{
    public static readonly ManualResetEventSlim Quit = new();

    static readonly List<Widget> OpenWidgets = new();
    static readonly ConditionalWeakTable<Widget, Annotation> Annotations = new();
    static readonly Gallery MainGallery = new();
    static readonly List<WeakReference> RecentlySeen = new();
    static readonly Journal UndoJournal = new();
    static RingNode RingEntry;
    static Workspace CurrentWorkspace;
    [ThreadStatic] static Größe計測 PerThread;

    static void Main(string[] args)
    {
        int size = args.Length > 0 ? int.Parse(args[0]) : 2_000;
        int rounds = 1;

        Plant(args.Length > 1 ? int.Parse(args[1]) : 200_000);
        LeakOneRound(size);
        Console.WriteLine($"ready {Environment.ProcessId}");

        while (Console.ReadLine() == "grow")
        {
            LeakOneRound(size);
            Console.WriteLine($"grown {++rounds}");
        }
        Quit.Set();
    }

    // The work is done in methods that return, so that no stray local keeps anything alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void LeakOneRound(int size)
    {
        for (int i = 0; i < Math.Clamp(size / 100, 1, 200); i++)
            _ = new PhotoViewModel();
        for (int i = 0; i < size; i++)
            QuoteCache.AddOne();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Plant(int links)
    {
        var draft = new ReportDraft();
        Timer timer = null;
        timer = new Timer(_ => { draft.Text[0]++; GC.KeepAlive(timer); },
                          null, TimeSpan.FromDays(1), TimeSpan.FromDays(1));

        for (int i = 0; i < 25; i++)
        {
            OpenWidgets.Add(new Widget());
            Annotations.Add(OpenWidgets[i], new Annotation());
        }

        for (int i = 0; i < 40; i++)
        {
            MainGallery.Items.Add(new Thumbnail());
            RecentlySeen.Add(new WeakReference(MainGallery.Items[i]));
            RecentlySeen.Add(new WeakReference(new WeakOnly()));
        }

        RingNode last = RingEntry = new RingNode();
        for (int i = 1; i < 64; i++)
            last = last.Next = new RingNode { Previous = last };
        (last.Next, RingEntry.Previous) = (RingEntry, last);

        var document = new SharedDocument();
        CurrentWorkspace = new Workspace
        {
            Editor = new EditorPane { Document = document },
            Preview = new PreviewPane { Document = document },
        };

        for (int i = 0; i < links; i++)
            UndoJournal.Head = new JournalLink { Next = UndoJournal.Head };

        var holding = new ManualResetEventSlim();
        new Thread(HoldOnStack) { IsBackground = true }.Start(holding);
        holding.Wait();

        GCHandle.Alloc(new PinnedFrame[100], GCHandleType.Pinned);
        PerThread = new Größe計測();

        Abandon(1, static () => new StuckFinalizer());
        GC.Collect();
        StuckFinalizer.Entered.Wait();
        Abandon(30, static () => new UnclosedFile());
        GC.Collect();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Abandon(int count, Func<object> create)
    {
        for (int i = 0; i < count; i++)
            create();
    }

    static void HoldOnStack(object holding)
    {
        var job = new StackOnlyJob();
        ((ManualResetEventSlim)holding).Set();
        Quit.Wait();
        GC.KeepAlive(job);
    }
}
