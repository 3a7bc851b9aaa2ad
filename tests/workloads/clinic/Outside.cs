using System.Diagnostics;

namespace Clinic;

/// <summary>A child process that plays the service's clients and the services that it calls.</summary>
public sealed class Outside(Process child) : IDisposable
{
    public Uri Address { get; } = new(child.StandardOutput.ReadLine()!);

    public static Outside Start() => new(Process.Start(
        new ProcessStartInfo(Environment.ProcessPath!, [typeof(Outside).Assembly.Location, "--outside"])
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            Environment = { ["DOTNET_EnableDiagnostics"] = "0" },
        })!);

    /// <summary>Each client makes at least one request, and rests for `pause` ms after each.</summary>
    public void Drive(string url, int clients, int pause, TimeSpan time)
    {
        child.StandardInput.WriteLine($"{url} {clients} {pause} {time.Ticks}");
        if (child.StandardOutput.ReadLine() is null)
            throw new InvalidOperationException("A request failed.");
    }

    public void Dispose()
    {
        child.StandardInput.Close();
        child.WaitForExit();
    }

    public static WebApplicationBuilder CreateBuilder()
    {
        var builder = WebApplication.CreateSlimBuilder();
        builder.Logging.ClearProviders();
        builder.WebHost.UseUrls("http://127.0.0.1:0");
        return builder;
    }

    public static async Task RunAsync()
    {
        var claims = 0;
        await using var app = CreateBuilder().Build();
        app.MapGet("/wait/{milliseconds}/{**rest}", (int milliseconds) => Task.Delay(milliseconds));
        app.MapGet("/claims/{id}", () => Task.Delay(Interlocked.Increment(ref claims) % 14 == 0 ? 350 : 6));
        await app.StartAsync();
        Console.WriteLine(app.Urls.Single());

        using var client = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        while (Console.ReadLine()?.Split() is [var url, var clients, var pause, var ticks])
        {
            var clock = Stopwatch.StartNew();
            await Task.WhenAll(Enumerable.Range(0, int.Parse(clients)).Select(async _ =>
            {
                do
                {
                    await client.GetStringAsync(url);
                    await Task.Delay(int.Parse(pause));
                }
                while (clock.Elapsed.Ticks < long.Parse(ticks));
            }));
            Console.WriteLine();
        }
    }
}
