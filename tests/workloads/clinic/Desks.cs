using System.Text.RegularExpressions;

namespace Clinic;

public sealed class Partners(HttpClient client)
{
    public Task AskRegistryAsync(int patient) => client.GetStringAsync($"/wait/60/registry/{patient}");

    public async Task CollectResultsAsync()
    {
        for (var i = 0; i < 8; i++)
            await FetchSampleAsync(Guid.NewGuid());
    }

    async Task<int> FetchSampleAsync(Guid id) => (await client.GetStringAsync($"/wait/3/samples/{id}/result")).Length;

    public Task GatherOverviewAsync() => Task.WhenAll(
        client.GetStringAsync("/wait/9/weather"), client.GetStringAsync("/wait/14/menu"),
        client.GetStringAsync("/wait/5/parking"));

    public async Task VerifyClaimAsync() => await client.GetStringAsync($"/claims/{Random.Shared.Next()}");
}

public static class Notes
{
    public static int Scrub()
    {
        var length = 0;
        for (var line = 0; line < 1500; line++)
            length += new Regex(@"\b(\d{3}-\d{4}|[A-Z]{2}\d{6})\b").Replace("Call 555-0100 about AB123456", "*").Length;
        return length;
    }
}

public static class Forms
{
    public static int CopyAll()
    {
        Patient from = new() { Name = "A", Balance = 3 }, to = new();
        for (var i = 0; i < 30_000; i++)
            foreach (var property in typeof(Patient).GetProperties())
                typeof(Patient).GetProperty(property.Name)!.SetValue(to, property.GetValue(from));
        return to.Balance;
    }
}

public static class BedBoard
{
    static readonly Lock Gate = new();

    public static double Assign()
    {
        lock (Gate)
            return Jobs.Compute(TimeSpan.FromMilliseconds(6));
    }
}

public static class Formulary
{
    static readonly ReaderWriterLockSlim Gate = new();

    public static void Refresh()
    {
        Gate.EnterWriteLock();
        Thread.Sleep(12);
        Gate.ExitWriteLock();
    }
}

public static class Doses
{
    static readonly string[] Entries = ["5", "as needed", "20", "1-2", "10", "see chart"];
    static int calls;

    public static int Total() => Entries.Sum(Read);

    public static int TotalChecked() => Interlocked.Increment(ref calls) % 60 == 0
        ? Total()
        : Entries.Sum(entry => int.TryParse(entry, out var dose) ? dose : 0);

    static int Read(string entry)
    {
        try
        {
            return int.Parse(entry);
        }
        catch (FormatException)
        {
            return 0;
        }
    }
}

public static class ScanArchive
{
    static readonly byte[] Slice = new byte[64 * 1024];

    public static void Store()
    {
        using var file = new FileStream(Path.GetTempFileName(), FileMode.Create, FileAccess.Write, FileShare.None, 0,
                                        FileOptions.WriteThrough | FileOptions.DeleteOnClose);
        for (var i = 0; i < 12; i++)
            file.Write(Slice);
    }
}

public static class Reports
{
    static readonly List<string> Lines = [.. Enumerable.Range(0, 300_000).Select(i => $"line {i}")];

    public static int Trim()
    {
        GC.Collect();
        return Lines.Count;
    }
}
