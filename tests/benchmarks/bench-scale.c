/* Times aggregation and drawing on synthetic traces, and prints Markdown tables.
 * Given a file name, it saves the largest trace there instead.
 * Build it optimised and without sanitizers. It needs about 2 GB of memory. */

#include <pango/pangocairo.h>

#include "ember-container-writer.h"
#include "ember-draw.h"
#include "ember-flame-layout.h"
#include "ember-index-writer.h"
#include "ember-query-terms.h"
#include "ember-timeline-layout.h"
#include "model/ember-stored-model.h"

#define SEED 1
#define N_THREADS 64
#define N_STACKS 1000000
#define N_FUNCTIONS 50000
#define DEEPEST_FORK 38
#define N_RANGES 100
#define N_REPEATS 15
#define WIDTH 1920
#define HEIGHT 1080

static guint32
pick (GRand *random, guint32 first, guint32 last)
{
  return (guint32) g_rand_int_range (random, (gint32) first, (gint32) last + 1);
}

/* Frames and functions get the same ids. */
static void
add_functions (EmberIndexWriter *writer)
{
  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *type = g_strdup_printf ("Service%u", i / 10);
      g_autofree char *method = g_strdup_printf ("Handle%u", i);
      g_autofree char *label = g_strconcat (type, ".", method, NULL);
      g_autofree char *name = g_strconcat ("Shop.", label, NULL);
      EmberFunction function = { name, "", "Shop", "Shop", type, label, method, i % EMBER_N_OWNERS };

      ember_index_writer_name_frame (writer, ember_index_writer_add_frame (writer, i),
                                     ember_index_writer_add_function (writer, &function));
    }
}

/* Short chains of calls fork from the stacks so far. Returns: the mean depth. */
static double
add_stacks (EmberIndexWriter *writer, GRand *random)
{
  g_autofree guint8 *depths = g_malloc0 (N_STACKS + 1);
  guint32 n_stacks = 0;
  double sum = 0;

  while (n_stacks < N_STACKS)
    {
      guint32 stack = pick (random, 0, n_stacks);
      guint fork = pick (random, DEEPEST_FORK / 2, DEEPEST_FORK);

      while (depths[stack] > fork)
        ember_index_writer_split_stack (writer, stack, &stack);
      for (guint length = pick (random, 1, 10); length > 0 && n_stacks < N_STACKS; length--)
        {
          guint32 callee = ember_index_writer_intern_stack (writer, stack, pick (random, 1, N_FUNCTIONS));

          depths[callee] = depths[stack] + 1;
          n_stacks = MAX (n_stacks, callee);
          stack = callee;
        }
    }
  for (guint32 stack = 1; stack <= N_STACKS; stack++)
    sum += depths[stack];
  return sum / N_STACKS;
}

/* Half are uniform, the worst case for the processor's cache, and half favour a scattered few. */
static guint32
pick_stack (GRand *random)
{
  guint64 rank = pick (random, 0, N_STACKS - 1);

  if (g_rand_boolean (random))
    rank >>= pick (random, 4, 19);
  return (guint32) ((rank + 1) * 7919 % N_STACKS) + 1;
}

static void
add_events (EmberIndexWriter *writer, GRand *random, guint n_events)
{
  static const EmberSpanKind kinds[] = { EMBER_SPAN_REQUEST, EMBER_SPAN_QUERY, EMBER_SPAN_HTTP,
                                         EMBER_SPAN_LOCK };
  guint32 metric = ember_index_writer_add_metric (writer, "wall", EMBER_UNIT_TIME);
  guint32 name = ember_index_writer_intern_string (writer, "GET /orders");
  EmberFacts *facts = ember_index_writer_get_facts (writer);

  for (guint i = 0; i < n_events; i++)
    {
      gint64 time = (i / N_THREADS + 1) * EMBER_MILLISECOND;
      guint32 thread = ember_index_writer_intern_thread (writer, i % N_THREADS + 1);
      guint32 stack = pick_stack (random);
      EmberSpan span = { time - EMBER_MILLISECOND + i % N_THREADS * EMBER_MILLISECOND / N_THREADS,
                         pick (random, 10, 400) * EMBER_MICROSECOND,
                         thread,
                         stack,
                         name,
                         name,
                         .kind = kinds[pick (random, 0, G_N_ELEMENTS (kinds) - 1)] };

      ember_index_writer_add_sample (writer, metric,
                                     &(EmberSample){ time, EMBER_MILLISECOND, stack, thread });
      ember_index_writer_add_span (writer, &span);
      facts->duration = facts->end = time;
    }
}

static EmberTrace *
build_trace (guint n_events, double *mean_depth)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (GError) error = NULL;
  EmberDatabase *database = ember_database_create (NULL);
  EmberIndexWriter *writer = ember_index_writer_new (database);
  EmberIndex *index;

  add_functions (writer);
  *mean_depth = add_stacks (writer, random);
  add_events (writer, random, n_events);
  ember_index_writer_finish (writer, &error);
  g_assert_no_error (error);
  ember_index_writer_free (writer);
  index = ember_index_load (database, &error);
  g_assert_no_error (error);
  return ember_trace_new (index);
}

static double
milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Leaves @times sorted. */
static double
median (double *times, guint n_times)
{
  qsort (times, n_times, sizeof *times, compare_doubles);
  return times[n_times / 2];
}

static EmberRange
pick_range (GRand *random, const EmberTrace *trace)
{
  gint64 one = (gint64) g_rand_double_range (random, 0, (double) trace->index->facts.end);
  gint64 other = (gint64) g_rand_double_range (random, 0, (double) trace->index->facts.end);

  return (EmberRange){ MIN (one, other), MAX (one, other) };
}

static void
time_aggregation (EmberTrace *trace, gboolean is_whole, gboolean chooses_threads)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_auto (EmberQuery) query = { "wall", EMBER_WHOLE_RANGE };
  guint n_runs = is_whole ? N_REPEATS : N_RANGES;
  double times[N_RANGES];
  double first;
  double middle;

  for (guint32 thread = 1; chooses_threads && thread <= N_THREADS; thread++)
    ember_query_choose_thread (&query, trace->index->threads->len, thread, g_rand_boolean (random));
  for (guint i = 0; i < n_runs; i++)
    {
      gint64 start = g_get_monotonic_time ();

      query.range = is_whole ? EMBER_WHOLE_RANGE : pick_range (random, trace);
      ember_profile_unref (ember_profile_new (trace, &query));
      times[i] = milliseconds_since (start);
    }
  /* The first run for a choice of threads finds nothing prepared, so it is shown apart. */
  first = times[0];
  middle = median (times + 1, n_runs - 1);
  g_print ("| %s | %s | %u | %.1f | %.1f | %.1f |\n", is_whole ? "whole" : "random",
           chooses_threads ? "about half" : "all", n_runs, first, middle, times[n_runs - 1]);
}

static void
print_aggregation (EmberTrace *trace, double mean_depth)
{
  g_print ("\nAggregating %" G_GSIZE_FORMAT
           " samples of %d threads over %d stacks (mean depth %.0f) of %d functions:\n\n"
           "| range | threads | runs | first ms | then median ms | worst ms |\n"
           "| --- | --- | ---: | ---: | ---: | ---: |\n",
           trace->thread_samples->length, N_THREADS, N_STACKS, mean_depth, N_FUNCTIONS);
  time_aggregation (trace, TRUE, FALSE);
  time_aggregation (trace, FALSE, FALSE);
  time_aggregation (trace, TRUE, TRUE);
  time_aggregation (trace, FALSE, TRUE);
}

/* Each run has a term that is new, so nothing that was prepared can answer. */
static void
print_filtering (EmberTrace *trace)
{
  static const char *const prefixes[] = { "Service", "-Service", "fold:Service", "from:Service" };
  EmberQuery unfiltered = { "wall", EMBER_WHOLE_RANGE };

  /* As in the window, which shows the whole trace before any filter. */
  ember_profile_unref (ember_profile_new (trace, &unfiltered));

  g_print ("\nChanging the filter, on the same trace:\n\n| term | median ms | worst ms |\n| --- | ---: | "
           "---: |\n");
  for (gsize kind = 0; kind < G_N_ELEMENTS (prefixes); kind++)
    {
      double times[N_REPEATS];
      double middle;

      for (guint i = 0; i < N_REPEATS; i++)
        {
          g_autofree char *term = g_strdup_printf ("%s%u", prefixes[kind], 10 + i);
          g_auto (EmberQuery) query = { "wall", EMBER_WHOLE_RANGE };
          gint64 start = g_get_monotonic_time ();

          ember_query_add_terms (&query, trace, term, NULL);
          ember_profile_unref (ember_profile_new (trace, &query));
          times[i] = milliseconds_since (start);
        }
      middle = median (times, N_REPEATS);
      g_print ("| `%sNN` | %.1f | %.1f |\n", prefixes[kind], middle, times[N_REPEATS - 1]);
    }
}

typedef void (*PaintFunc) (EmberPainter *painter, gpointer data);

/* Every change of the range brings a new outline, so making one is part of the cost. */
static void
paint_flame_graph (EmberPainter *painter, gpointer profile)
{
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, FALSE);

  ember_paint_flame_graph (painter, (EmberBox){ 0, 0, WIDTH, HEIGHT }, &(EmberFlameView){ outline, .to = 1 });
}

static void
paint_timeline (EmberPainter *painter, gpointer view)
{
  ember_paint_timeline (painter, (EmberBox){ 0, 0, WIDTH, HEIGHT }, view);
}

static EmberPainter *
painter_new (void)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string ("Sans 11");
  EmberPainter *painter;

  pango_context_set_font_description (context, font);
  painter = ember_painter_new (context, ember_theme_get (FALSE, FALSE));
  g_object_unref (context);
  return painter;
}

static void
time_view (const char *name, guint n_events, PaintFunc paint, gpointer data)
{
  g_autoptr (EmberPainter) painter = painter_new ();
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create (surface);
  double layout_times[N_REPEATS];
  double drawing_times[N_REPEATS];
  guint n_items = 0;

  for (guint i = 0; i < N_REPEATS; i++)
    {
      g_autoptr (EmberDisplayList) list = NULL;
      gint64 start = g_get_monotonic_time ();

      paint (painter, data);
      list = ember_painter_finish (painter);
      layout_times[i] = milliseconds_since (start);
      start = g_get_monotonic_time ();
      ember_display_list_draw (list, cr);
      drawing_times[i] = milliseconds_since (start);
      n_items = list->items->len;
    }
  g_print ("| %u | %s | %.1f | %.1f | %u |\n", n_events, name, median (layout_times, N_REPEATS),
           median (drawing_times, N_REPEATS), n_items);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

static void
print_drawing (EmberTrace *trace, guint n_events)
{
  EmberQuery query = EMBER_QUERY_INIT;
  g_autoptr (EmberProfile) profile = ember_profile_new (trace, &query);
  g_autoptr (EmberLanes) lanes = ember_lanes_new (trace);
  EmberTimelineView view;

  time_view ("flame graph", n_events, paint_flame_graph, profile);
  ember_timeline_view_init (&view, lanes, &query);
  time_view ("timeline", n_events, paint_timeline, &view);
  ember_timeline_view_clear (&view);
}

static void
save_trace (guint n_events, const char *path)
{
  double mean_depth;
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (EmberTrace) trace = build_trace (n_events, &mean_depth);
  g_autoptr (GBytes) model = ember_model_store (trace->index, &error);
  g_autoptr (EmberContainerWriter) writer = model != NULL ? ember_container_writer_new (file, &error) : NULL;

  if (writer != NULL && ember_container_writer_add_bytes (writer, EMBER_PART_MODEL, "model", model, &error))
    ember_container_writer_finish (writer, TRUE, &error);
  g_assert_no_error (error);
}

int
main (int argc, char **argv)
{
  static const guint sizes[] = { 100000, 1000000, 10000000 };

  if (argc > 1)
    {
      save_trace (sizes[G_N_ELEMENTS (sizes) - 1], argv[1]);
      return 0;
    }
  g_print ("Drawing at %dx%d, median of %d:\n\n"
           "| samples, and as many spans | view | layout ms | cairo ms | items |\n"
           "| ---: | --- | ---: | ---: | ---: |\n",
           WIDTH, HEIGHT, N_REPEATS);
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      double mean_depth;
      g_autoptr (EmberTrace) trace = build_trace (sizes[i], &mean_depth);

      print_drawing (trace, sizes[i]);
      if (i + 1 == G_N_ELEMENTS (sizes))
        {
          print_aggregation (trace, mean_depth);
          print_filtering (trace);
        }
    }
  return 0;
}
