#include "ember-selection.h"

static void
select_until (EmberSelection *selection, gint64 time)
{
  ember_selection_set_range (selection, (EmberRange){ 0, time });
}

static gint64
step (EmberSelection *selection, int direction)
{
  g_assert_true (ember_selection_can_step (selection, direction));
  ember_selection_step (selection, direction);
  return ember_selection_get_query (selection)->range.to;
}

static void
increment (guint *count)
{
  (*count)++;
}

static GArray *
path_new (guint32 symbol)
{
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof symbol), symbol);
}

static void
test_back_and_forward (void)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();

  select_until (selection, 10);
  select_until (selection, 20);
  g_assert_false (ember_selection_can_step (selection, 1));
  g_assert_cmpint (step (selection, -1), ==, 10);
  g_assert_cmpint (step (selection, -1), ==, EMBER_OPEN_END);
  g_assert_false (ember_selection_can_step (selection, -1));
  g_assert_cmpint (step (selection, 1), ==, 10);
}

static void
test_a_change_drops_the_way_forward (void)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();

  select_until (selection, 10);
  select_until (selection, 20);
  step (selection, -1);
  select_until (selection, 30);
  g_assert_false (ember_selection_can_step (selection, 1));
  g_assert_cmpint (step (selection, -1), ==, 10);
}

static void
test_a_gesture_is_one_step (void)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();
  guint n_changes = 0;

  select_until (selection, 10);
  g_signal_connect_swapped (selection, "scope-changed", G_CALLBACK (increment), &n_changes);
  ember_selection_begin_gesture (selection);
  select_until (selection, 21);
  select_until (selection, 22);
  select_until (selection, 23);
  ember_selection_end_gesture (selection);
  g_assert_cmpuint (n_changes, ==, 3);

  select_until (selection, 30);
  g_assert_cmpint (step (selection, -1), ==, 23);
  g_assert_cmpint (step (selection, -1), ==, 10);
}

static void
test_focus_and_repeats_are_no_steps (void)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();
  guint n_changes = 0;

  g_signal_connect_swapped (selection, "scope-changed", G_CALLBACK (increment), &n_changes);
  ember_selection_set_range (selection, EMBER_WHOLE_RANGE);
  ember_selection_set_focus (selection, &(EmberFocus){ .symbol = 7 });
  g_assert_cmpuint (ember_selection_get_focus (selection)->symbol, ==, 7);
  g_assert_cmpuint (n_changes, ==, 0);
  g_assert_false (ember_selection_can_step (selection, -1));
}

static void
test_history_keeps_chosen_threads (void)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();
  g_auto (EmberQuery) query = EMBER_QUERY_INIT;

  ember_query_choose_thread (&query, 3, 2, TRUE);
  ember_selection_set_query (selection, &query);
  ember_query_choose_thread (&query, 3, 2, FALSE);
  ember_selection_set_query (selection, &query);
  g_assert_true (ember_query_has_thread (ember_selection_get_query (selection), 1));
  step (selection, -1);
  g_assert_false (ember_query_has_thread (ember_selection_get_query (selection), 1));
}

static gboolean
zoom_survives (EmberQuery query)
{
  g_autoptr (EmberSelection) selection = ember_selection_new ();
  g_autoptr (GArray) path = path_new (7);

  ember_selection_set_zoom (selection, &(EmberZoom){ .path = path });
  ember_selection_set_query (selection, &query);
  return ember_selection_get_zoom (selection)->path != NULL;
}

static void
test_zoom_lasts_while_its_path_has_meaning (void)
{
  g_assert_true (zoom_survives ((EmberQuery){ "alloc", { 0, 10 } }));
  g_assert_false (zoom_survives ((EmberQuery){ .shape.frames = EMBER_FRAMES_MINE }));
  g_assert_false (zoom_survives ((EmberQuery){ .shape.grouping = EMBER_BY_TYPE }));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/selection/back-and-forward", test_back_and_forward);
  g_test_add_func ("/selection/a-change-drops-the-way-forward", test_a_change_drops_the_way_forward);
  g_test_add_func ("/selection/a-gesture-is-one-step", test_a_gesture_is_one_step);
  g_test_add_func ("/selection/focus-and-repeats-are-no-steps", test_focus_and_repeats_are_no_steps);
  g_test_add_func ("/selection/history-keeps-chosen-threads", test_history_keeps_chosen_threads);
  g_test_add_func ("/selection/zoom-lasts-while-its-path-has-meaning",
                   test_zoom_lasts_while_its_path_has_meaning);
  return g_test_run ();
}
