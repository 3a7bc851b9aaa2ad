using System.Text.Json;
using Microsoft.Data.Sqlite;
using Microsoft.EntityFrameworkCore;

namespace Library;

static class Program
{
    const string ConnectionString = "Data Source=library;Mode=Memory;Cache=Shared";
    const int Rounds = 5;

    static readonly string[] Paths = ["/books/slow", "/books/fast", "/fines", "/loans", "/health", "/import"];
    static readonly JsonSerializerOptions SnakeCase = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };

    static void Main(string[] args)
    {
        using var watchdog = new Timer(_ => Environment.Exit(3), null, TimeSpan.FromMinutes(3), Timeout.InfiniteTimeSpan);
        // A database in memory lasts only while a connection to it is open.
        using var keeper = new SqliteConnection(ConnectionString);
        keeper.Open();

        var log = new CommandLog();
        using var app = CreateApp(log);
        app.Start();
        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = new(app.Urls.First()) };

        Browse(client, log);
        Announce($"READY pid={Environment.ProcessId}", args);

        var tallies = new Tallies();
        for (int round = 0; round < Rounds; round++)
        {
            tallies.Requests.AddRange(Browse(client, log));
            if (round == 1) tallies.LockMs = Stocktaking.WaitForLedger();
            if (round == 3) tallies.WaitMs = Stocktaking.WaitForDelivery();
        }
        Announce($"DONE {JsonSerializer.Serialize(tallies, SnakeCase)}", args);
    }

    static void Announce(string line, string[] args)
    {
        Console.WriteLine(line);
        if (args.Contains("--wait")) Console.ReadLine();
    }

    static WebApplication CreateApp(CommandLog log)
    {
        var builder = WebApplication.CreateSlimBuilder(["--hostBuilder:reloadConfigOnChange=false"]);
        builder.Logging.ClearProviders();
        builder.WebHost.UseUrls("http://127.0.0.1:0");
        builder.Services.AddDbContext<Shelves>(options => options.UseSqlite(ConnectionString).AddInterceptors(log));

        var app = builder.Build();
        using (var scope = app.Services.CreateScope())
            scope.ServiceProvider.GetRequiredService<Shelves>().Fill();
        log.Take();

        app.MapGet("/books/slow", (Shelves shelves) => shelves.CountBooksOneByOneAsync());
        app.MapGet("/books/fast", (Shelves shelves) => shelves.CountBooksJoinedAsync());
        app.MapGet("/fines", (Shelves shelves) => shelves.WaiveFinesAsync());
        app.MapGet("/loans", int () => throw new InvalidOperationException("The loan desk is closed."));
        app.MapGet("/health", () => Results.StatusCode(StatusCodes.Status503ServiceUnavailable));
        app.MapGet("/import", Importer.ImportAsync);
        return app;
    }

    /// <summary>Requests each route in turn, so every command belongs to the one request under way.</summary>
    static List<Tallies.Request> Browse(HttpClient client, CommandLog log)
    {
        var requests = new List<Tallies.Request>();
        foreach (string path in Paths)
        {
            using var response = client.Send(new HttpRequestMessage(HttpMethod.Get, path));
            requests.Add(new(path, (int)response.StatusCode, log.Take()));
            Thread.Sleep(40);
        }
        return requests;
    }
}
