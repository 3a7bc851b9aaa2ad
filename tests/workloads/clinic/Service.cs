using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;

namespace Clinic;

public static class Service
{
    const string Database = "Data Source=clinic;Mode=Memory;Cache=Shared";
    static readonly SqliteConnection KeepAlive = new(Database);

    /// <summary>For each scenario: its route, its clients, and their rest between requests in ms.</summary>
    public static readonly Dictionary<string, (string Route, int Clients, int Pause)> Loads = new()
    {
        ["ef-loop"] = ("/roster", 2, 80),
        ["ef-joined"] = ("/roster/joined", 2, 80),
        ["ef-blocking"] = ("/eligibility/blocking", 24, 10),
        ["ef-awaited"] = ("/eligibility", 24, 200),
        ["ef-helper"] = ("/invoices", 1, 120),
        ["http-loop"] = ("/results", 2, 100),
        ["http-fan-out"] = ("/overview", 3, 70),
        ["slow-tail"] = ("/claim", 4, 30),
        ["regex"] = ("/notes", 2, 40),
        ["reflection"] = ("/forms", 2, 30),
        ["monitor"] = ("/beds", 6, 10),
        ["writer-lock"] = ("/formulary", 5, 15),
        ["parsing"] = ("/doses", 2, 50),
        ["rare-failure"] = ("/doses/checked", 3, 25),
        ["write-through"] = ("/scans", 3, 10),
        ["forced-gc"] = ("/reports", 1, 250),
        ["busy-json"] = ("/hours", 8, 20),
    };

    public static async Task<WebApplication> StartAsync(Uri outside)
    {
        var builder = Outside.CreateBuilder();
        builder.Services.AddDbContext<Records>(options => options.UseSqlite(Database));
        var app = builder.Build();
        var partners = new Partners(new(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = outside });

        app.MapGet("/roster", (Records records) => Roster.BuildAsync(records));
        app.MapGet("/roster/joined", (Records records) => Roster.BuildJoinedAsync(records));
        app.MapGet("/eligibility/blocking", (Records records) => Eligibility.Check(records, partners));
        app.MapGet("/eligibility", (Records records) => Eligibility.CheckAsync(records, partners));
        app.MapGet("/invoices", (Records records) => Billing.Reconcile(new PatientStore(records)));
        app.MapGet("/results", partners.CollectResultsAsync);
        app.MapGet("/overview", partners.GatherOverviewAsync);
        app.MapGet("/claim", partners.VerifyClaimAsync);
        app.MapGet("/notes", Notes.Scrub);
        app.MapGet("/forms", Forms.CopyAll);
        app.MapGet("/beds", BedBoard.Assign);
        app.MapGet("/formulary", Formulary.Refresh);
        app.MapGet("/doses", Doses.Total);
        app.MapGet("/doses/checked", Doses.TotalChecked);
        app.MapGet("/scans", ScanArchive.Store);
        app.MapGet("/reports", Reports.Trim);
        app.MapGet("/hours", () => Enumerable.Range(0, 7).Select(day => new { Day = day, Opens = 8, Closes = 17 }));

        KeepAlive.Open();
        using (var scope = app.Services.CreateScope())
            scope.ServiceProvider.GetRequiredService<Records>().Fill();
        await app.StartAsync();
        return app;
    }
}
