using System.Collections.Concurrent;
using System.Data.Common;
using Microsoft.EntityFrameworkCore.Diagnostics;

namespace Library;

/// <summary>What the program saw of itself: a check on a trace reader that needs no trace.</summary>
public sealed record Tallies
{
    public List<Request> Requests { get; } = [];
    public double LockMs { get; set; }
    public double WaitMs { get; set; }

    public sealed record Request(string Path, int Status, Command[] Commands);
    public sealed record Command(string Text, bool Failed);
}

/// <summary>Notes each command as it ends. Interceptors do not go through DiagnosticSource.</summary>
public sealed class CommandLog : DbCommandInterceptor
{
    readonly ConcurrentQueue<Tallies.Command> commands = new();

    public Tallies.Command[] Take()
    {
        var taken = commands.ToArray();
        commands.Clear();
        return taken;
    }

    public override ValueTask<DbDataReader> ReaderExecutedAsync(
        DbCommand command, CommandExecutedEventData data, DbDataReader result, CancellationToken token = default)
    {
        commands.Enqueue(new(command.CommandText, Failed: false));
        return new(result);
    }

    public override Task CommandFailedAsync(
        DbCommand command, CommandErrorEventData data, CancellationToken token = default)
    {
        commands.Enqueue(new(command.CommandText, Failed: true));
        return Task.CompletedTask;
    }
}
