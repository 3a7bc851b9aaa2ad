using Clinic;

if (args[0] == "--outside")
{
    await Outside.RunAsync();
    return;
}

void Announce(string word)
{
    Console.WriteLine(word);
    if (args.Contains("--wait"))
        Console.ReadLine();
}

var seconds = TimeSpan.FromSeconds(3);
if (Jobs.All.TryGetValue(args[0], out var job))
{
    Announce("READY");
    job(seconds);
    Announce("DONE");
    return;
}

var (route, clients, pause) = Service.Loads[args[0]];
using var outside = Outside.Start();
await using var app = await Service.StartAsync(outside.Address);
var url = app.Urls.Single() + route;
outside.Drive(url, clients: 1, pause: 0, TimeSpan.Zero);
outside.Drive(url, clients: 1, pause: 5, TimeSpan.FromSeconds(0.5));
Announce("READY");
outside.Drive(url, clients, pause, seconds);
Announce("DONE");
