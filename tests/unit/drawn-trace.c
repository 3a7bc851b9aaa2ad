#include "drawn-trace.h"

#include "dotnet/dotnet-ownership.h"
#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"
#include "ember-index-writer.h"

#define THREAD_LIMIT 16

typedef struct
{
  const char *word;
  gboolean is_span;
  int value; /* an EmberSpanKind, or a metric's EmberUnit */
} Kind;

static const Kind kinds[] = {
  { "wall", FALSE, EMBER_UNIT_TIME },        { "alloc", FALSE, EMBER_UNIT_BYTES },
  { "exceptions", FALSE, EMBER_UNIT_COUNT }, { "pause", TRUE, EMBER_SPAN_GC_PAUSE },
  { "gc", TRUE, EMBER_SPAN_GC_BLOCKING },    { "lock", TRUE, EMBER_SPAN_LOCK },
  { "wait", TRUE, EMBER_SPAN_WAIT },         { "request", TRUE, EMBER_SPAN_REQUEST },
  { "http", TRUE, EMBER_SPAN_HTTP },         { "query", TRUE, EMBER_SPAN_QUERY },
};

typedef struct
{
  const Kind *kind;
  EmberSpan span; /* its start is negative until it is known */
  EmberSample sample;
} Line;

typedef struct
{
  EmberIndexWriter *writer;
  GHashTable *frames;
  GHashTable *object_types;
  GArray *samples; /* of Line */
  gint64 clocks[THREAD_LIMIT];
} Builder;

static guint32
add_method (EmberIndexWriter *writer, const char *word)
{
  const char *bang = strchr (word, '!');
  const char *start = bang != NULL ? bang + 1 : word;
  const char *signature = start + strcspn (start, "(");
  g_autofree char *module = g_strndup (word, bang != NULL ? bang - word : 0);
  g_autofree char *name = g_strndup (start, signature - start);
  const char *dot = strrchr (name, '.');
  g_autofree char *type = g_strndup (name, dot != NULL ? dot - name : 0);
  g_auto (EmberDotnetName) parts = ember_dotnet_name_parse (type, dot != NULL ? dot + 1 : name, signature);

  return ember_index_writer_add_function (
      writer,
      &(EmberFunction){ name, signature, module, parts.name_space, parts.type, parts.label, parts.short_label,
                        dotnet_owner_of_method (name, module, "Shop"), dotnet_role_of_method (name) });
}

static guint32
add_function (EmberIndexWriter *writer, const char *word)
{
  EmberFunction placeholder = { word, "", "", "", "", word, word, EMBER_OWNER_NATIVE, EMBER_ROLE_UNNAMED };

  if (g_str_equal (word, "..."))
    {
      placeholder.owner = EMBER_OWNER_RUNTIME;
      placeholder.role = EMBER_ROLE_CUT_MARKER;
    }
  else if (!g_str_equal (word, "?"))
    return add_method (writer, word);
  return ember_index_writer_add_function (writer, &placeholder);
}

static guint32
intern_frame (Builder *builder, const char *word)
{
  guint32 frame = GPOINTER_TO_UINT (g_hash_table_lookup (builder->frames, word));

  if (frame == 0)
    {
      frame = ember_index_writer_add_frame (builder->writer, 0);
      ember_index_writer_name_frame (builder->writer, frame, add_function (builder->writer, word));
      g_hash_table_insert (builder->frames, g_strdup (word), GUINT_TO_POINTER (frame));
    }
  return frame;
}

static guint32
intern_object_type (Builder *builder, const char *name)
{
  guint32 type = GPOINTER_TO_UINT (g_hash_table_lookup (builder->object_types, name));

  if (type == 0)
    {
      type = ember_index_writer_add_object_type (builder->writer, &(EmberObjectType){ name, name });
      g_hash_table_insert (builder->object_types, g_strdup (name), GUINT_TO_POINTER (type));
    }
  return type;
}

static gint64
parse_number (const char *text)
{
  g_autoptr (GError) error = NULL;
  gint64 number = 0;

  g_ascii_string_to_signed (text, 10, 0, G_MAXINT32, &number, &error);
  g_assert_no_error (error);
  return number;
}

static const Kind *
find_kind (const char *word)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (kinds[i].word, word))
      return &kinds[i];
  g_assert_not_reached ();
}

/* Threads are made in order, so that their ids are their numbers in the picture. */
static guint32
intern_thread (Builder *builder, gint64 number)
{
  g_assert_cmpint (number, <, THREAD_LIMIT);
  for (gint64 i = 1; i < number; i++)
    ember_index_writer_intern_thread (builder->writer, i);
  return ember_index_writer_intern_thread (builder->writer, number);
}

static void
read_word (Builder *builder, Line *line, const char *word)
{
  const char *equals = strchr (word, '=');
  const char *value = equals != NULL ? equals + 1 : "";

  if (g_str_has_prefix (word, "as="))
    line->kind = find_kind (value);
  else if (g_str_has_prefix (word, "thread="))
    line->span.thread = intern_thread (builder, parse_number (value));
  else if (g_str_has_prefix (word, "at="))
    line->span.start = MS (parse_number (value));
  else if (g_str_has_prefix (word, "name="))
    line->span.name = ember_index_writer_intern_string (builder->writer, value);
  else if (g_str_has_prefix (word, "group="))
    line->span.group = ember_index_writer_intern_string (builder->writer, value);
  else if (g_str_has_prefix (word, "request="))
    line->span.request = parse_number (value);
  else if (g_str_has_prefix (word, "generation="))
    line->span.generation = parse_number (value);
  else if (g_str_has_prefix (word, "type="))
    line->sample.object_type = intern_object_type (builder, value);
  else if (g_str_equal (word, "is=failed"))
    line->span.flags |= EMBER_SPAN_FAILED | EMBER_SPAN_HAS_STATUS;
  else if (g_str_equal (word, "is=unfinished"))
    line->span.flags |= EMBER_SPAN_UNFINISHED;
  else if (g_str_equal (word, "is=large"))
    line->sample.flags |= EMBER_SAMPLE_LARGE_OBJECT;
  else
    {
      g_assert_null (equals);
      line->span.stack =
          ember_index_writer_intern_stack (builder->writer, line->span.stack, intern_frame (builder, word));
    }
}

static void
add_line (Builder *builder, Line *line, gint64 weight)
{
  EmberFacts *facts = ember_index_writer_get_facts (builder->writer);
  EmberSpan *span = &line->span;
  gboolean takes_time = line->kind->is_span || line->kind->value == EMBER_UNIT_TIME;

  if (span->start < 0)
    span->start = builder->clocks[span->thread];
  span->duration = takes_time ? MS (weight) : 0;
  facts->duration = facts->end = MAX (facts->end, ember_span_end (span));
  if (line->kind->is_span)
    {
      span->kind = line->kind->value;
      ember_index_writer_add_span (builder->writer, span);
      return;
    }

  if (takes_time)
    builder->clocks[span->thread] = ember_span_end (span);
  line->sample.time = ember_span_end (span);
  line->sample.weight = takes_time ? span->duration : weight;
  line->sample.stack = span->stack;
  line->sample.thread = span->thread;
  g_array_append_vals (builder->samples, line, 1);
}

static void
read_line (Builder *builder, char *text)
{
  Line line = { kinds, { .start = -1, .thread = intern_thread (builder, 1) } };
  char *rest = NULL;
  const char *word = strtok_r (text, " ", &rest);

  g_assert_nonnull (word);
  for (const char *next; (next = strtok_r (NULL, " ", &rest)) != NULL; word = next)
    read_word (builder, &line, word);
  add_line (builder, &line, parse_number (word));
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const Line *first = a;
  const Line *second = b;

  return (first->sample.time > second->sample.time) - (first->sample.time < second->sample.time);
}

static void
write_samples (Builder *builder)
{
  g_array_sort (builder->samples, compare_times);
  for (const Kind *kind = kinds; !kind->is_span; kind++)
    {
      guint32 metric = ember_index_writer_add_metric (builder->writer, kind->word, kind->value);

      for (guint i = 0; i < builder->samples->len; i++)
        if (g_array_index (builder->samples, Line, i).kind == kind)
          ember_index_writer_add_sample (builder->writer, metric,
                                         &g_array_index (builder->samples, Line, i).sample);
    }
}

static void
write_picture (EmberDatabase *database, const char *picture)
{
  g_autoptr (EmberIndexWriter) writer = ember_index_writer_new (database);
  g_autoptr (GHashTable) frames = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) object_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GError) error = NULL;
  g_autofree char *text = g_strdup (picture);
  Builder builder = { writer, frames, object_types, samples };
  char *rest = NULL;

  for (char *line = strtok_r (text, "\n", &rest); line != NULL; line = strtok_r (NULL, "\n", &rest))
    read_line (&builder, line);
  write_samples (&builder);
  ember_index_writer_finish (writer, &error);
  g_assert_no_error (error);
}

EmberTrace *
ember_test_trace (const char *picture)
{
  g_autoptr (GError) error = NULL;
  EmberDatabase *database = ember_database_create (NULL);
  EmberIndex *index;

  write_picture (database, picture);
  index = ember_index_load (database, &error);
  g_assert_no_error (error);
  return ember_trace_new (index);
}

EmberProfile *
ember_test_profile (const char *picture, EmberQuery query)
{
  g_autoptr (EmberTrace) trace = ember_test_trace (picture);

  return ember_profile_new (trace, &query);
}

guint32
ember_test_symbol (const EmberProfile *profile, const char *name)
{
  for (guint32 id = 1; id < profile->tree->symbols->symbols->len; id++)
    if (g_str_equal (ember_profile_symbol (profile, id)->name, name))
      return id;
  g_assert_not_reached ();
}

static void
append_row (GString *text, const EmberProfile *profile, const char *name, EmberCost total, EmberCost self)
{
  double unit = profile->unit == EMBER_UNIT_TIME ? EMBER_MILLISECOND : 1;

  g_string_append_printf (text, "%s total %.15g self %.15g\n", name, (double) total.weight / unit,
                          (double) self.weight / unit);
}

static void
assert_text (const char *actual, const char *aligned)
{
  g_autoptr (GRegex) padding = g_regex_new ("(?<=\\S) +", 0, 0, NULL);
  g_autofree char *expected = g_regex_replace_literal (padding, aligned, -1, 0, " ", 0, NULL);

  g_assert_cmpstr (actual, ==, expected);
}

static void
assert_outline (EmberProfile *profile, gboolean is_inverted, const char *expected)
{
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, is_inverted);
  g_autoptr (GPtrArray) branches = ember_outline_list (outline, 0);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < branches->len; i++)
    {
      const EmberBranch *branch = g_ptr_array_index (branches, i);

      g_string_append_printf (text, "%*s", (int) (branch->depth - 1) * 2, "");
      append_row (text, profile, ember_profile_symbol (profile, branch->symbol)->name, branch->total,
                  branch->self);
    }
  assert_text (text->str, expected);
}

void
ember_assert_tree (EmberProfile *profile, const char *expected)
{
  assert_outline (profile, FALSE, expected);
}

void
ember_assert_inverted_tree (EmberProfile *profile, const char *expected)
{
  assert_outline (profile, TRUE, expected);
}

void
ember_assert_rows (const EmberProfile *profile, const GArray *hot_spots, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < hot_spots->len; i++)
    {
      const EmberHotSpot *row = &g_array_index (hot_spots, EmberHotSpot, i);

      append_row (text, profile, row->name, row->total, row->self);
    }
  assert_text (text->str, expected);
}

void
ember_assert_flat_list (const EmberProfile *profile, const char *expected)
{
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (profile, EMBER_SORT_SELF);

  ember_assert_rows (profile, rows, expected);
}
