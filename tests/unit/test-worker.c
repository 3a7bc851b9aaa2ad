/* Results come through the main loop, so a request counts as running until the test turns that. */

#include "ember-worker.h"

static gpointer
run (gpointer request, GCancellable *cancellable, GError **error)
{
  if (!g_str_equal (request, "fail"))
    return g_ascii_strup (request, -1);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, "error");
  return NULL;
}

static void
deliver (gpointer log, gpointer result, const GError *error)
{
  g_string_append_printf (log, "%s;", error != NULL ? error->message : (char *) result);
  g_free (result);
}

static const EmberWork work = { run, deliver, g_free, g_free };

static void
note_end (gpointer has_ended, GObject *worker)
{
  g_atomic_int_set ((int *) has_ended, TRUE);
  g_main_context_wakeup (NULL);
}

/* Takes over @worker. A task holds it, so once it is gone nothing more can be delivered. The last
 * reference may be dropped on the task's thread. */
static void
assert_delivers (EmberWorker *worker, const GString *log, const char *expected)
{
  int has_ended = FALSE;

  g_object_weak_ref (G_OBJECT (worker), note_end, &has_ended);
  g_object_unref (worker);
  while (!g_atomic_int_get (&has_ended))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpstr (log->str, ==, expected);
}

static void
test_newest_request_wins (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  EmberWorker *worker = ember_worker_new (&work, log);

  ember_worker_submit (worker, g_strdup ("running"));
  ember_worker_submit (worker, g_strdup ("stale"));
  ember_worker_submit (worker, g_strdup ("newest"));
  assert_delivers (worker, log, "RUNNING;NEWEST;");
}

static void
test_errors_are_delivered (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  EmberWorker *worker = ember_worker_new (&work, log);

  ember_worker_submit (worker, g_strdup ("fail"));
  assert_delivers (worker, log, "error;");
}

static void
test_cancel_delivers_nothing (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  EmberWorker *worker = ember_worker_new (&work, log);

  ember_worker_submit (worker, g_strdup ("running"));
  ember_worker_submit (worker, g_strdup ("waiting"));
  ember_worker_cancel (worker);
  g_assert_false (ember_worker_is_busy (worker));
  assert_delivers (worker, log, "");
}

static void
test_works_again_after_cancel (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  EmberWorker *worker = ember_worker_new (&work, log);

  ember_worker_submit (worker, g_strdup ("cancelled"));
  ember_worker_cancel (worker);
  ember_worker_submit (worker, g_strdup ("next"));
  assert_delivers (worker, log, "NEXT;");
}

static void
mirror_busy (EmberWorker *worker, GParamSpec *spec, gboolean *is_busy)
{
  g_object_get (worker, "busy", is_busy, NULL);
}

static void
test_busy_property_follows (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  EmberWorker *worker = ember_worker_new (&work, log);
  gboolean is_busy = FALSE;

  g_signal_connect (worker, "notify::busy", G_CALLBACK (mirror_busy), &is_busy);
  ember_worker_submit (worker, g_strdup ("first"));
  g_assert_true (is_busy);
  while (log->len == 0)
    g_main_context_iteration (NULL, TRUE);
  g_assert_false (is_busy);

  ember_worker_submit (worker, g_strdup ("second"));
  ember_worker_cancel (worker);
  g_assert_false (is_busy);
  assert_delivers (worker, log, "FIRST;");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/worker/newest-request-wins", test_newest_request_wins);
  g_test_add_func ("/worker/errors-are-delivered", test_errors_are_delivered);
  g_test_add_func ("/worker/cancel-delivers-nothing", test_cancel_delivers_nothing);
  g_test_add_func ("/worker/works-again-after-cancel", test_works_again_after_cancel);
  g_test_add_func ("/worker/busy-property-follows", test_busy_property_follows);
  return g_test_run ();
}
