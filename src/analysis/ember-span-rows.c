#include "ember-span-rows.h"

#include "ember-span-list.h"

#define ENTRIES_PER_MARK 8

/* Positions and not pointers, as there may be tens of millions. */
typedef struct
{
  guint32 span;
  guint32 furthest; /* of those up to here, the one that ends last */
} Entry;

struct _EmberSpanRow
{
  const GArray *spans;
  GArray *entries;
  GArray *marks; /* the starts of some entries, so that a search visits few of the scattered spans */
};

static EmberSpanRow *
row_new (const GArray *spans)
{
  EmberSpanRow *row = g_new (EmberSpanRow, 1);

  row->spans = spans;
  row->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  row->marks = g_array_new (FALSE, FALSE, sizeof (gint64));
  return row;
}

static void
row_free (gpointer row)
{
  g_array_unref (((EmberSpanRow *) row)->entries);
  g_array_unref (((EmberSpanRow *) row)->marks);
  g_free (row);
}

static const EmberSpan *
span_at (const EmberSpanRow *row, guint32 position)
{
  return &g_array_index (row->spans, EmberSpan, position);
}

static guint32
furthest_in (const EmberSpanRow *row)
{
  return g_array_index (row->entries, Entry, row->entries->len - 1).furthest;
}

static gint64
end_of (const EmberSpanRow *row)
{
  return ember_span_end (span_at (row, furthest_in (row)));
}

static void
append (EmberSpanRow *row, Entry entry)
{
  if (row->entries->len % ENTRIES_PER_MARK == 0)
    g_array_append_val (row->marks, span_at (row, entry.span)->start);
  g_array_append_val (row->entries, entry);
}

GPtrArray *
ember_span_rows_new (const EmberTrace *trace, EmberSpanKind kind, EmberFilter *filter)
{
  const GArray *spans = trace->spans[kind];
  GPtrArray *rows = g_ptr_array_new_with_free_func (row_free);

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = &g_array_index (spans, EmberSpan, i);
      Entry entry = { i, i };
      guint row = 0;

      if (!ember_span_is_listed (trace, filter, span))
        continue;
      while (row < MIN (rows->len, EMBER_SPAN_ROW_LIMIT - 1) && end_of (rows->pdata[row]) > span->start)
        row++;
      if (row == rows->len)
        g_ptr_array_add (rows, row_new (spans));
      else if (end_of (rows->pdata[row]) > ember_span_end (span))
        entry.furthest = furthest_in (rows->pdata[row]);
      append (rows->pdata[row], entry);
    }
  return rows;
}

static gint64
start_of (const EmberSpanRow *row, guint entry)
{
  return span_at (row, g_array_index (row->entries, Entry, entry).span)->start;
}

static guint
count_starting_before (const EmberSpanRow *row, gint64 time)
{
  guint mark = ember_find_time (row->marks->data, row->marks->len, sizeof (gint64), time);
  guint low = mark > 0 ? (mark - 1) * ENTRIES_PER_MARK : 0;
  guint high = MIN (mark * ENTRIES_PER_MARK, row->entries->len);

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (start_of (row, middle) < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const EmberSpan *
ember_span_row_look_up (const EmberSpanRow *row, EmberRange range, guint *n_starting)
{
  guint end = count_starting_before (row, range.to);
  const EmberSpan *furthest =
      end > 0 ? span_at (row, g_array_index (row->entries, Entry, end - 1).furthest) : NULL;

  *n_starting = end - count_starting_before (row, MIN (range.from, range.to));
  return furthest != NULL && ember_span_end (furthest) >= range.from ? furthest : NULL;
}

gboolean
ember_span_row_contains (const EmberSpanRow *row, const EmberSpan *span)
{
  for (guint i = count_starting_before (row, span->start); i < row->entries->len; i++)
    {
      const EmberSpan *member = span_at (row, g_array_index (row->entries, Entry, i).span);

      if (member == span || member->start != span->start)
        return member == span;
    }
  return FALSE;
}
