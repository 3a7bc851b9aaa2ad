using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics;

namespace Clinic;

/// <summary>The scenarios that serve no requests. Each runs on the main thread for the given time.</summary>
public static class Jobs
{
    public static readonly Dictionary<string, Action<TimeSpan>> All = new()
    {
        ["batch"] = time => Repeat(time, 0, _ => Dosimetry.Convolve()),
        ["boxing"] = time => Repeat(time, 4, _ => Vitals.Average()),
        ["closures"] = time => Repeat(time, 8, _ => Triage.Rank()),
        ["leak"] = time => Repeat(time, 10, _ => VisitLog.Remember(int.MaxValue)),
        ["bounded-log"] = time => Repeat(time, 40, _ => VisitLog.Remember(40)),
        ["kiosk-stall"] = time => Repeat(time, 16, frame => Kiosk.Draw(reloads: frame % 70 == 50)),
        ["kiosk"] = time => Repeat(time, 16, _ => Kiosk.Draw(reloads: false)),
        ["consumers"] = Pagers.Run,
        ["cold-start"] = _ => Service.StartAsync(new("http://127.0.0.1")).Result.StopAsync().Wait(),
    };

    public static void Repeat(TimeSpan time, int rest, Action<int> step)
    {
        var clock = Stopwatch.StartNew();
        for (var turn = 0; clock.Elapsed < time; turn++)
        {
            step(turn);
            Thread.Sleep(rest);
        }
    }

    public static double Compute(TimeSpan time)
    {
        var sum = 0.0;
        for (var clock = Stopwatch.StartNew(); clock.Elapsed < time;)
            for (var i = 1; i < 5000; i++)
                sum += 1.0 / i;
        return sum;
    }
}

public static class Dosimetry
{
    static readonly double[] Field = new double[20_000];

    public static void Convolve()
    {
        for (var i = 200; i < Field.Length; i++)
            for (var j = 1; j < 200; j++)
                Field[i] = Field[i] / 2 + Field[i - j] / j + 1;
    }
}

public static class Vitals
{
    public static double Average()
    {
        var readings = new ArrayList();
        var sum = 0.0;
        for (var window = 0; window < 300; window++, readings.Clear())
        {
            for (var i = 0; i < 200; i++)
                readings.Add(i * 0.5);
            foreach (double reading in readings)
                sum += reading;
        }
        return sum;
    }
}

public static class Triage
{
    static readonly List<int> Scores = [4, 8, 15];

    public static int Rank()
    {
        var total = 0;
        for (var i = 0; i < 25_000; i++)
        {
            var limit = i % 20;
            total += Scores.Where(score => score > limit).Count();
        }
        return total;
    }
}

public static class VisitLog
{
    static readonly Queue<byte[]> Visits = new();

    public static void Remember(int limit)
    {
        for (var i = 0; i < 3; i++)
            Visits.Enqueue(new byte[120_000]);
        while (Visits.Count > limit)
            Visits.Dequeue();
    }
}

public static class Kiosk
{
    public static void Draw(bool reloads)
    {
        Jobs.Compute(TimeSpan.FromMilliseconds(1));
        if (reloads)
            ReloadDirectory();
    }

    static void ReloadDirectory() => Task.Delay(420).Wait();
}

public static class Pagers
{
    public static void Run(TimeSpan time)
    {
        using var pages = new BlockingCollection<int>();
        var consumers = Enumerable.Range(0, 4).Select(_ => Task.Run(() => pages.GetConsumingEnumerable().Sum()));
        var all = Task.WhenAll(consumers);
        Jobs.Repeat(time, 45, pages.Add);
        pages.CompleteAdding();
        all.Wait();
    }
}
