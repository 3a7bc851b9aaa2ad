using Microsoft.EntityFrameworkCore;

namespace Clinic;

public sealed class Ward
{
    public int Id { get; set; }
    public List<Patient> Patients { get; } = [];
}

public sealed class Patient
{
    public int Id { get; set; }
    public int WardId { get; set; }
    public string Name { get; set; } = "";
    public int Balance { get; set; }
}

public sealed class Records(DbContextOptions<Records> options) : DbContext(options)
{
    public DbSet<Ward> Wards => Set<Ward>();
    public DbSet<Patient> Patients => Set<Patient>();

    public void Fill()
    {
        Database.EnsureCreated();
        Wards.AddRange(Enumerable.Range(1, 17).Select(id => new Ward { Id = id }));
        Patients.AddRange(Enumerable.Range(0, 68).Select(i => new Patient { WardId = 1 + i % 17, Balance = i }));
        SaveChanges();
    }
}

public static class Roster
{
    public static async Task<int> BuildAsync(Records records)
    {
        var count = 0;
        foreach (var ward in await records.Wards.ToListAsync())
            count += (await records.Patients.Where(patient => patient.WardId == ward.Id).ToListAsync()).Count;
        return count;
    }

    public static async Task<int> BuildJoinedAsync(Records records) =>
        (await records.Wards.Include(ward => ward.Patients).ToListAsync()).Sum(ward => ward.Patients.Count);
}

public static class Eligibility
{
    public static bool Check(Records records, Partners partners) => CheckAsync(records, partners).Result;

    public static async Task<bool> CheckAsync(Records records, Partners partners)
    {
        var patient = await records.Patients.SingleAsync(patient => patient.Id == 7);
        await partners.AskRegistryAsync(patient.Id);
        return patient.Balance < 50;
    }
}

public sealed class PatientStore(Records records)
{
    public List<int> ListDebtors() =>
        [.. records.Patients.Where(patient => patient.Balance > 60).Select(patient => patient.Id)];

    public Patient Load(int id) => records.Patients.AsNoTracking().Single(patient => patient.Id == id);
}

public static class Billing
{
    public static int Reconcile(PatientStore store)
    {
        var owed = 0;
        foreach (var id in store.ListDebtors())
            owed += store.Load(id).Balance;
        return owed;
    }
}
