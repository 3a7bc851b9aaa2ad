#include "ember-worker.h"

struct _EmberWorker
{
  GObject parent_instance;
  const EmberWork *work;
  gpointer owner;
  gpointer waiting;
  GCancellable *running; /* NULL while idle */
};

enum
{
  PROP_BUSY = 1,
  N_PROPERTIES
};

static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE (EmberWorker, ember_worker, G_TYPE_OBJECT)

static void
run_in_thread (GTask *task, gpointer source, gpointer request, GCancellable *cancellable)
{
  const EmberWork *work = EMBER_WORKER (source)->work;
  GError *error = NULL;
  gpointer result = work->run (request, cancellable, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, result, work->result_free);
}

static void start_waiting (EmberWorker *self);

static void
on_finished (GObject *source, GAsyncResult *task, gpointer user_data)
{
  EmberWorker *self = EMBER_WORKER (source);
  g_autoptr (GError) error = NULL;
  /* Reports cancellation even if the thread finished first, so a stale result is never shown. */
  gpointer result = g_task_propagate_pointer (G_TASK (task), &error);
  gboolean was_cancelled = g_cancellable_is_cancelled (self->running);

  g_clear_object (&self->running);
  if (self->waiting != NULL)
    start_waiting (self);
  /* The owner may be gone, and with it whatever listened. */
  if (was_cancelled)
    return;
  self->work->deliver (self->owner, result, error);
  g_object_notify_by_pspec (source, properties[PROP_BUSY]);
}

static void
start_waiting (EmberWorker *self)
{
  g_autoptr (GTask) task = NULL;

  self->running = g_cancellable_new ();
  task = g_task_new (self, self->running, on_finished, NULL);
  g_task_set_task_data (task, g_steal_pointer (&self->waiting), self->work->request_free);
  g_task_run_in_thread (task, run_in_thread);
}

EmberWorker *
ember_worker_new (const EmberWork *work, gpointer owner)
{
  EmberWorker *self = g_object_new (EMBER_TYPE_WORKER, NULL);

  self->work = work;
  self->owner = owner;
  return self;
}

void
ember_worker_submit (EmberWorker *self, gpointer request)
{
  g_clear_pointer (&self->waiting, self->work->request_free);
  self->waiting = request;
  if (self->running == NULL)
    start_waiting (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

static void
drop_requests (EmberWorker *self)
{
  g_clear_pointer (&self->waiting, self->work->request_free);
  g_cancellable_cancel (self->running);
}

void
ember_worker_cancel (EmberWorker *self)
{
  drop_requests (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

void
ember_worker_dismiss (EmberWorker *self)
{
  drop_requests (self);
  g_object_unref (self);
}

gboolean
ember_worker_is_busy (EmberWorker *self)
{
  return self->waiting != NULL || (self->running != NULL && !g_cancellable_is_cancelled (self->running));
}

static void
ember_worker_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, ember_worker_is_busy (EMBER_WORKER (object)));
}

static void
ember_worker_class_init (EmberWorkerClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = ember_worker_get_property;
  properties[PROP_BUSY] =
      g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPERTIES, properties);
}

static void
ember_worker_init (EmberWorker *self)
{
}
