#include "ember-chunk-store.h"

#define N_JOBS 4

typedef struct _Job Job;

struct _Job
{
  void (*insert) (EmberDatabase *database, Job *job);
  guint32 metric;
  EmberChunk records;
  EmberChunk payloads;
};

struct _EmberChunkStore
{
  EmberDatabase *database;
  GThreadPool *thread; /* one, as the order of the rows is the order in time */
  GAsyncQueue *idle_jobs;
  Job jobs[N_JOBS];
};

static void
insert_samples (EmberDatabase *database, Job *job)
{
  guint32 count = job->records.count;
  g_autoptr (GBytes) data = ember_chunk_take (&job->records);

  ember_database_run (database, "INSERT INTO sample_chunk VALUES (NULL, ?, ?, ?)", "uub", job->metric, count,
                      data);
}

static void
insert_spans (EmberDatabase *database, Job *job)
{
  guint32 count = job->records.count;
  g_autoptr (GBytes) data = ember_chunk_take (&job->records);

  ember_database_run (database, "INSERT INTO span_chunk VALUES (NULL, ?, ?)", "ub", count, data);
}

static void
insert_events (EmberDatabase *database, Job *job)
{
  gint64 first_time = job->records.first_time;
  gint64 last_time = job->records.last_time;
  g_autoptr (GBytes) data = ember_chunk_take (&job->records);
  g_autoptr (GBytes) payloads = ember_chunk_take (&job->payloads);

  ember_database_run (database, "INSERT INTO event_chunk VALUES (NULL, ?, ?, ?, ?)", "xxbb", first_time,
                      last_time, data, payloads);
}

static void
run_job (gpointer job, gpointer user_data)
{
  EmberChunkStore *self = user_data;

  ((Job *) job)->insert (self->database, job);
  g_async_queue_push (self->idle_jobs, job);
}

EmberChunkStore *
ember_chunk_store_new (EmberDatabase *database)
{
  EmberChunkStore *self = g_new0 (EmberChunkStore, 1);

  self->database = database;
  self->thread = g_thread_pool_new (run_job, self, 1, FALSE, NULL);
  self->idle_jobs = g_async_queue_new ();
  for (guint i = 0; i < N_JOBS; i++)
    g_async_queue_push (self->idle_jobs, &self->jobs[i]);
  return self;
}

static void
exchange (EmberChunk *full, EmberChunk *empty)
{
  EmberChunk content = *full;

  *full = *empty;
  *empty = content;
}

static Job *
begin_job (EmberChunkStore *self, void (*insert) (EmberDatabase *, Job *), EmberChunk *records)
{
  Job *job = g_async_queue_pop (self->idle_jobs);

  job->insert = insert;
  exchange (records, &job->records);
  return job;
}

void
ember_chunk_store_add_samples (EmberChunkStore *self, guint32 metric, EmberChunk *samples)
{
  Job *job = begin_job (self, insert_samples, samples);

  job->metric = metric;
  g_thread_pool_push (self->thread, job, NULL);
}

void
ember_chunk_store_add_spans (EmberChunkStore *self, EmberChunk *spans)
{
  g_thread_pool_push (self->thread, begin_job (self, insert_spans, spans), NULL);
}

void
ember_chunk_store_add_events (EmberChunkStore *self, EmberChunk *events, EmberChunk *payloads)
{
  Job *job = begin_job (self, insert_events, events);

  exchange (payloads, &job->payloads);
  g_thread_pool_push (self->thread, job, NULL);
}

void
ember_chunk_store_free (EmberChunkStore *self)
{
  g_thread_pool_free (self->thread, FALSE, TRUE);
  g_async_queue_unref (self->idle_jobs);
  for (guint i = 0; i < N_JOBS; i++)
    {
      ember_chunk_clear (&self->jobs[i].records);
      ember_chunk_clear (&self->jobs[i].payloads);
    }
  g_free (self);
}
