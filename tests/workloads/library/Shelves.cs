using Microsoft.EntityFrameworkCore;

namespace Library;

public sealed class Author
{
    public int Id { get; set; }
    public required string Name { get; set; }
    public List<Book> Books { get; set; } = [];
}

public sealed class Book
{
    public int Id { get; set; }
    public int AuthorId { get; set; }
    public required string Title { get; set; }
}

public sealed class Shelves(DbContextOptions<Shelves> options) : DbContext(options)
{
    const int AuthorCount = 8;

    public DbSet<Author> Authors => Set<Author>();
    public DbSet<Book> Books => Set<Book>();

    public void Fill()
    {
        Database.EnsureCreated();
        Authors.AddRange(Enumerable.Range(1, AuthorCount).Select(author => new Author
        {
            Name = $"Author {author}",
            Books = [.. Enumerable.Range(1, 20).Select(book => new Book { Title = $"Volume {book}" })],
        }));
        SaveChanges();
    }

    /// <summary>N+1: one command for the authors, then one for the books of each.</summary>
    public async Task<int> CountBooksOneByOneAsync()
    {
        int count = 0;
        foreach (var author in await Authors.ToListAsync())
            count += (await Books.Where(book => book.AuthorId == author.Id).ToListAsync()).Count;
        return count;
    }

    /// <summary>The same answer from one command.</summary>
    public async Task<int> CountBooksJoinedAsync() =>
        (await Authors.Include(author => author.Books).ToListAsync()).Sum(author => author.Books.Count);

    /// <summary>Fails, as there is no such table.</summary>
    public Task<int> WaiveFinesAsync() => Database.ExecuteSqlRawAsync("DELETE FROM \"Gebühren\" WHERE Cents < 50");
}
