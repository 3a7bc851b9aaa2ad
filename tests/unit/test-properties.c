/* What must hold for any profile, checked on random ones. Each test's name has its seed. */

#include "drawn-trace.h"
#include "ember-method-report.h"
#include "ember-scorecard.h"

#define N_SEEDS 12
#define N_THREADS 4
#define N_STEPS 50
#define DEPTH_LIMIT 6
#define N_SELECTIONS 4

static const char *const metrics[] = { "active", "wall", "alloc", "lock", "wait", "exceptions" };

/* Few, so that stacks share paths and recurse. */
static const char *const methods[] = {
  "Shop.Main",       "Shop.Pay",          "Shop.Ship",
  "System.Linq.Sum", "System.Json.Parse", "System.Threading.Thread.Sleep"
};

enum
{
  N_OWN_METHODS = 3,
  SLEEP = 5,
  N_METHODS = 6
};

/* The expected answers come from these records, not from anything that the product computed. */
typedef struct
{
  const char *metric;
  guint32 thread;
  gint64 start;
  gint64 end;
  gint64 weight;
  guint depth;
  guint frames[DEPTH_LIMIT];
} Record;

typedef struct
{
  GRand *random;
  GArray *records;
  GString *picture;
  EmberTrace *trace;
} Fixture;

static int
pick (Fixture *fixture, int first, int last)
{
  return g_rand_int_range (fixture->random, first, last + 1);
}

static Record
draw_record (Fixture *fixture, const char *metric, guint32 thread, int start, int weight)
{
  gboolean is_instant = g_str_equal (metric, "alloc") || g_str_equal (metric, "exceptions");
  Record record = { metric,
                    thread,
                    MS (start),
                    MS (is_instant ? start : start + weight),
                    is_instant ? weight : MS (weight),
                    pick (fixture, 1, DEPTH_LIMIT) };

  g_string_append_printf (fixture->picture, "as=%s thread=%u at=%d", metric, thread, start);
  for (guint i = 0; i < record.depth; i++)
    {
      /* A wait with no own code above it would be idle. Only a leaf sleeps. */
      int last = i == 0 && g_str_equal (metric, "wait") ? N_OWN_METHODS - 1 : SLEEP - (i + 1 < record.depth);

      record.frames[i] = pick (fixture, 0, last);
      g_string_append_printf (fixture->picture, " %s", methods[record.frames[i]]);
    }
  g_string_append_printf (fixture->picture, " %d\n", weight);
  g_array_append_val (fixture->records, record);
  return record;
}

/* A span lasts 1 ms longer than the thread sample that it covers, and the next sample ends after it. */
static void
draw_thread (Fixture *fixture, guint32 thread)
{
  static const char *const blockers[] = { "lock", "wait" };

  for (int step = 0, time = pick (fixture, 0, 20); step < N_STEPS; step++)
    {
      int weight = pick (fixture, 0, 30) == 0 ? pick (fixture, 20, 60) : pick (fixture, 2, 6);
      Record sample = draw_record (fixture, "wall", thread, time, weight);
      gsize blocker = pick (fixture, 0, 5);

      if (blocker < G_N_ELEMENTS (blockers))
        draw_record (fixture, blockers[blocker], thread, time + 1, weight);
      else if (sample.frames[sample.depth - 1] != SLEEP)
        {
          sample.metric = "active";
          g_array_append_val (fixture->records, sample);
        }
      draw_record (fixture, "alloc", thread, time, pick (fixture, 1, 100000));
      if (g_rand_boolean (fixture->random))
        draw_record (fixture, "exceptions", thread, time, 1);
      time += weight;
    }
}

static void
set_up (Fixture *fixture, gconstpointer seed)
{
  fixture->random = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  fixture->records = g_array_new (FALSE, FALSE, sizeof (Record));
  fixture->picture = g_string_new (NULL);
  for (guint32 thread = 1; thread <= N_THREADS; thread++)
    draw_thread (fixture, thread);
  fixture->trace = ember_test_trace (fixture->picture->str);
}

static void
tear_down (Fixture *fixture, gconstpointer seed)
{
  ember_trace_unref (fixture->trace);
  g_string_free (fixture->picture, TRUE);
  g_array_unref (fixture->records);
  g_rand_free (fixture->random);
}

/* Half are whole milliseconds, where records begin and end. */
static gint64
pick_time_after (Fixture *fixture, gint64 time, int reach)
{
  gint64 whole = MS (time / EMBER_MILLISECOND + pick (fixture, 1, reach));

  return whole + (g_rand_boolean (fixture->random) ? pick (fixture, 1, EMBER_MILLISECOND - 1) : 0);
}

#define assert_cost(actual, expected)                                 \
  G_STMT_START                                                        \
  {                                                                   \
    EmberCost actual_cost = (actual);                                 \
    EmberCost expected_cost = (expected);                             \
    g_assert_cmpint (actual_cost.weight, ==, expected_cost.weight);   \
    g_assert_cmpint (actual_cost.samples, ==, expected_cost.samples); \
  }                                                                   \
  G_STMT_END

/* Each of @parts is an EmberQuery. */
static void
assert_parts_add_up (Fixture *fixture, const char *metric, const GArray *parts)
{
  g_autoptr (EmberProfile) whole = ember_profile_new (fixture->trace, &QUERY (.metric = metric));
  g_autofree EmberCost *sums = g_new0 (EmberCost, whole->tree->n_nodes);

  g_assert_cmpint (whole->total[0].weight, >, 0);
  for (guint i = 0; i < parts->len; i++)
    {
      EmberQuery query = g_array_index (parts, EmberQuery, i);
      g_autoptr (EmberProfile) part = NULL;

      query.metric = metric;
      part = ember_profile_new (fixture->trace, &query);
      for (guint32 node = 0; node < whole->tree->n_nodes; node++)
        ember_cost_add (&sums[node], part->total[node]);
    }
  for (guint32 node = 0; node < whole->tree->n_nodes; node++)
    assert_cost (sums[node], whole->total[node]);
}

static void
test_adjacent_ranges_add_up (Fixture *fixture, gconstpointer seed)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (EmberQuery));

  for (EmberRange range = { 0 }; range.from <= fixture->trace->index->facts.end; range.from = range.to)
    {
      range.to = pick_time_after (fixture, range.from, g_rand_boolean (fixture->random) ? 3 : 90);
      g_array_append_vals (parts, &(EmberQuery){ .range = range }, 1);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    assert_parts_add_up (fixture, metrics[i], parts);
}

static void
test_threads_add_up (Fixture *fixture, gconstpointer seed)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (EmberQuery));

  g_array_set_clear_func (parts, (GDestroyNotify) ember_query_clear);
  for (guint32 thread = 1; thread <= N_THREADS; thread++)
    {
      EmberQuery query = EMBER_QUERY_INIT;

      ember_query_choose_thread (&query, N_THREADS + 1, thread, TRUE);
      g_array_append_val (parts, query);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
    assert_parts_add_up (fixture, metrics[i], parts);
}

typedef struct
{
  EmberCost all;
  EmberCost self;
  EmberCost total;
  EmberCost callers[N_METHODS];
  EmberCost callees[N_METHODS];
} Answer;

static EmberCost
cost_of (const Record *record, const EmberQuery *query)
{
  gint64 count = record->end >= query->range.from && record->end < query->range.to;
  gint64 inside = MIN (record->end, query->range.to) - MAX (record->start, query->range.from);

  if (!g_str_equal (record->metric, query->metric) || !ember_query_has_thread (query, record->thread))
    return (EmberCost){ 0 };
  return (EmberCost){ record->start == record->end ? record->weight * count : MAX (inside, 0), count };
}

static Record
keep_shown_frames (Record record, EmberFrames frames)
{
  guint depth = 0;

  for (guint i = 0; i < record.depth; i++)
    if (frames == EMBER_FRAMES_ALL || record.frames[i] < N_OWN_METHODS)
      record.frames[depth++] = record.frames[i];
  record.depth = depth;
  return record;
}

static gboolean
has_call (const Record *record, guint caller, guint callee)
{
  for (guint i = 1; i < record->depth; i++)
    if (record->frames[i - 1] == caller && record->frames[i] == callee)
      return TRUE;
  return FALSE;
}

static void
add_to_answer (Answer *answer, const Record *record, EmberCost cost, guint method)
{
  gboolean is_on_stack = FALSE;

  ember_cost_add (&answer->all, cost);
  for (guint i = 0; i < record->depth; i++)
    is_on_stack |= record->frames[i] == method;
  if (!is_on_stack)
    return;

  ember_cost_add (&answer->total, cost);
  if (record->frames[record->depth - 1] == method)
    ember_cost_add (&answer->self, cost);
  for (guint other = 0; other < N_METHODS; other++)
    {
      if (has_call (record, other, method))
        ember_cost_add (&answer->callers[other], cost);
      if (has_call (record, method, other))
        ember_cost_add (&answer->callees[other], cost);
    }
}

static Answer
walk_records (const Fixture *fixture, const EmberQuery *query, guint method)
{
  Answer answer = { 0 };

  for (guint i = 0; i < fixture->records->len; i++)
    {
      Record record = keep_shown_frames (g_array_index (fixture->records, Record, i), query->shape.frames);

      add_to_answer (&answer, &record, cost_of (&record, query), method);
    }
  return answer;
}

static EmberHotSpot
find_row (const GArray *rows, guint method)
{
  for (guint i = 0; i < rows->len; i++)
    if (g_str_equal (g_array_index (rows, EmberHotSpot, i).name, methods[method]))
      return g_array_index (rows, EmberHotSpot, i);
  return (EmberHotSpot){ 0 };
}

static gboolean
is_outermost (const EmberBranch *branch)
{
  for (const EmberBranch *above = branch->parent; above != NULL; above = above->parent)
    if (above->symbol == branch->symbol)
      return FALSE;
  return TRUE;
}

/* In either direction, a stack passes through exactly one outermost branch of a symbol that it has. */
static void
assert_outline_agrees (EmberProfile *profile, gboolean is_inverted, guint32 symbol, const Answer *answer)
{
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, is_inverted);
  g_autoptr (GPtrArray) branches = ember_outline_list (outline, 0);
  EmberCost self = { 0 };
  EmberCost total = { 0 };

  for (guint i = 0; i < branches->len; i++)
    {
      const EmberBranch *branch = g_ptr_array_index (branches, i);

      if (branch->symbol != symbol)
        continue;
      ember_cost_add (&self, branch->self);
      if (is_outermost (branch))
        ember_cost_add (&total, branch->total);
    }
  assert_cost (ember_outline_get_root (outline)->total, answer->all);
  assert_cost (self, answer->self);
  assert_cost (total, answer->total);
}

static void
assert_report_agrees (EmberProfile *profile, guint32 symbol, const Answer *answer)
{
  g_autoptr (EmberMethodReport) report = ember_method_report_new (profile, symbol);

  assert_cost (report->self, answer->self);
  assert_cost (report->total, answer->total);
  for (guint other = 0; other < N_METHODS; other++)
    {
      assert_cost (find_row (report->callers, other).total, answer->callers[other]);
      assert_cost (find_row (report->callees, other).total, answer->callees[other]);
    }
}

static void
assert_views_agree (Fixture *fixture, const EmberQuery *query)
{
  g_autoptr (EmberProfile) profile = ember_profile_new (fixture->trace, query);
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (profile, EMBER_SORT_SELF);

  for (guint method = 0; method < N_METHODS; method++)
    {
      Answer answer = walk_records (fixture, query, method);
      guint32 symbol = ember_test_symbol (profile, methods[method]);

      assert_cost (ember_trace_sum (fixture->trace, query, query->metric), answer.all);
      assert_cost (find_row (rows, method).self, answer.self);
      assert_cost (find_row (rows, method).total, answer.total);
      assert_outline_agrees (profile, FALSE, symbol, &answer);
      assert_outline_agrees (profile, TRUE, symbol, &answer);
      assert_report_agrees (profile, symbol, &answer);
    }
}

static EmberCost
sum_records (const Fixture *fixture, EmberQuery query, const char *metric)
{
  query.metric = metric;
  return walk_records (fixture, &query, 0).all;
}

static void
assert_scorecard_agrees (const Fixture *fixture, const EmberQuery *query)
{
  EmberScorecard card = ember_scorecard_compute (fixture->trace, query);

  assert_cost (card.allocated, sum_records (fixture, *query, "alloc"));
  assert_cost (card.lock_waits, sum_records (fixture, *query, "lock"));
  assert_cost (card.other_waits, sum_records (fixture, *query, "wait"));
  assert_cost (card.exceptions, sum_records (fixture, *query, "exceptions"));
}

static void
test_views_agree (Fixture *fixture, gconstpointer seed)
{
  for (guint selection = 0; selection < N_SELECTIONS; selection++)
    {
      g_auto (EmberQuery) query =
          QUERY (.shape.frames = selection % 2 == 0 ? EMBER_FRAMES_ALL : EMBER_FRAMES_MINE);

      if (selection > 0)
        {
          query.range.from = pick_time_after (fixture, 0, 120);
          query.range.to = pick_time_after (fixture, query.range.from, 200);
          for (guint32 thread = 1; thread <= N_THREADS; thread++)
            ember_query_choose_thread (&query, N_THREADS + 1, thread, g_rand_boolean (fixture->random));
        }
      assert_scorecard_agrees (fixture, &query);
      for (gsize i = 0; i < G_N_ELEMENTS (metrics); i++)
        {
          query.metric = metrics[i];
          assert_views_agree (fixture, &query);
        }
    }
}

/* As in a drag, one end of the range moves while all else stays. */
static void
test_a_growing_range_agrees (Fixture *fixture, gconstpointer seed)
{
  g_auto (EmberQuery) query = { metrics[pick (fixture, 0, G_N_ELEMENTS (metrics) - 1)] };

  for (guint32 thread = 1; thread <= N_THREADS; thread++)
    {
      query.range.from = query.range.to = pick_time_after (fixture, 0, 30);
      while (query.range.to <= fixture->trace->index->facts.end)
        {
          g_autoptr (EmberProfile) profile = NULL;

          query.range.to = pick_time_after (fixture, query.range.to, 40);
          profile = ember_profile_new (fixture->trace, &query);
          assert_cost (profile->total[0], sum_records (fixture, query, query.metric));
        }
      ember_query_choose_thread (&query, N_THREADS + 1, thread, TRUE);
    }
}

/* Checkpoints are used only where there are many samples for each stack. */
static void
test_checkpoints_agree_with_adding_up (Fixture *fixture, gconstpointer seed)
{
  g_autoptr (GString) picture = g_string_new (NULL);
  g_autoptr (EmberTrace) trace = NULL;
  const EmberSeries *wall;

  for (int i = 0; i < 400; i++)
    g_string_append_printf (picture, "thread=%d Shop.Main %s %d\n", pick (fixture, 1, N_THREADS),
                            methods[pick (fixture, 1, SLEEP)], pick (fixture, 1, 30));
  trace = ember_test_trace (picture->str);
  wall = trace->thread_samples;
  for (int round = 0; round < 50; round++)
    {
      g_auto (EmberQuery) query = QUERY (.metric = "wall");
      g_autofree EmberCost *expected = g_new0 (EmberCost, trace->index->stacks->len);
      g_autofree EmberCost *actual = g_new0 (EmberCost, trace->index->stacks->len);

      query.range.from = pick_time_after (fixture, 0, 1500);
      query.range.to = pick_time_after (fixture, query.range.from, 1500);
      if (round % 10 > 6)
        ember_query_choose_thread (&query, N_THREADS + 1, 2, TRUE);
      ember_tally (wall, &query, NULL, wall->stack, expected);
      ember_checkpoints_tally (trace->checkpoints, wall, &query, actual);
      for (guint stack = 0; stack < trace->index->stacks->len; stack++)
        assert_cost (actual[stack], expected[stack]);
    }
}

static void
add_for_each_seed (const char *name, void (*test) (Fixture *, gconstpointer))
{
  for (guint seed = 1; seed <= N_SEEDS; seed++)
    {
      g_autofree char *path = g_strdup_printf ("/properties/%s/seed-%u", name, seed);

      g_test_add (path, Fixture, GUINT_TO_POINTER (seed), set_up, test, tear_down);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_for_each_seed ("adjacent-ranges-add-up", test_adjacent_ranges_add_up);
  add_for_each_seed ("threads-add-up", test_threads_add_up);
  add_for_each_seed ("views-agree", test_views_agree);
  add_for_each_seed ("checkpoints-agree-with-adding-up", test_checkpoints_agree_with_adding_up);
  add_for_each_seed ("a-growing-range-agrees", test_a_growing_range_agrees);
  return g_test_run ();
}
