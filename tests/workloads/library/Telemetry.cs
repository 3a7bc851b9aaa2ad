using System.Diagnostics;
using System.Diagnostics.Metrics;
using System.Diagnostics.Tracing;

namespace Library;

[EventSource(Name = "Library-Imports")]
public sealed class ImportEvents : EventSource
{
    public static readonly ImportEvents Log = new();

    [Event(1)]
    public void ImportStart(string title, int copies) => WriteEvent(1, title, copies);

    [Event(2)]
    public void ImportStop() => WriteEvent(2);
}

/// <summary>Reports its work in each of the three ways that an application can.</summary>
public static class Importer
{
    const string Title = "Die Bücherdiebin 📚 <1 & 2>";
    const int Copies = 3;

    static readonly ActivitySource Source = new("Library.Catalogue");
    static readonly Meter Meter = new("Library.Stock");
    static readonly Counter<int> Imported = Meter.CreateCounter<int>("library.books.imported", "{book}");

    static Importer() => Meter.CreateObservableGauge("library.shelves.free", () => 42.5, "{shelf}");

    public static async Task<int> ImportAsync()
    {
        ImportEvents.Log.ImportStart(Title, Copies);
        using (Source.StartActivity("Classify")?.SetTag("shelf", "fiction"))
            await Task.Delay(20);
        Imported.Add(Copies);
        ImportEvents.Log.ImportStop();
        return Copies;
    }
}
