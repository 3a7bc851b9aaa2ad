#include "ember-export.h"

#include <glib/gi18n.h>

#include "ember-draft.h"
#include "ember-error.h"
#include "ember-redact.h"
#include "ember-vocabulary.h"
#include "profiles/profiles-job.h"

static const struct
{
  const char *suffix;
  void (*write) (ProfilesJob *job);
  gboolean is_gzipped;
} formats[EMBER_N_EXPORT_FORMATS] = {
  [EMBER_EXPORT_SPEEDSCOPE] = { ".speedscope.json", profiles_write_speedscope },
  [EMBER_EXPORT_COLLAPSED] = { ".collapsed.txt", profiles_write_collapsed },
  [EMBER_EXPORT_PPROF] = { ".pb.gz", profiles_write_pprof, TRUE },
  [EMBER_EXPORT_CHROME] = { ".trace.json", profiles_write_chrome },
};

const char *
ember_export_format_get_suffix (EmberExportFormat format)
{
  return formats[format].suffix;
}

gboolean
ember_export_check (const EmberTrace *trace,
                    const EmberQuery *query,
                    EmberExportFormat format,
                    GError **error)
{
  const char *metric = ember_trace_get_metric_name (trace, query);
  const EmberSeries *series = ember_trace_find_metric (trace, metric);
  g_autofree char *problem = NULL;

  /* Without samples, trace events can still hold the spans. */
  if (series == NULL && format != EMBER_EXPORT_CHROME)
    problem = ember_metric_dup_absence (metric);
  else if (series != NULL && series->unit != EMBER_UNIT_TIME && format == EMBER_EXPORT_CHROME)
    problem =
        g_strdup_printf (_ ("Chrome trace events hold only time, not “%s”. Choose another metric or format."),
                         ember_metric_describe (metric).label);
  if (problem != NULL)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, problem);
  return problem == NULL;
}

static gboolean
write_into (EmberProfile *profile,
            EmberExportOptions options,
            GFile *file,
            GCancellable *cancellable,
            GError **error)
{
  g_autoptr (GOutputStream) plain =
      G_OUTPUT_STREAM (g_file_append_to (file, G_FILE_CREATE_NONE, cancellable, error));
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) stream = NULL;
  g_autoptr (ProfilesJob) job = NULL;

  if (plain == NULL)
    return FALSE;
  stream = formats[options.format].is_gzipped ? g_converter_output_stream_new (plain, G_CONVERTER (gzip))
                                              : g_object_ref (plain);
  job = profiles_job_new (profile, stream, cancellable);
  job->is_redacted = options.redacts;
  formats[options.format].write (job);
  return profiles_job_finish (job, error);
}

gboolean
ember_export (EmberTrace *trace,
              const EmberQuery *query,
              EmberExportOptions options,
              GFile *destination,
              GCancellable *cancellable,
              GError **error)
{
  g_auto (EmberQuery) by_method = ember_query_copy (query);
  g_autoptr (EmberTrace) shown = NULL;
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberDraft) draft = NULL;

  if (!ember_export_check (trace, query, options.format, error))
    return FALSE;
  shown = options.redacts ? ember_trace_redact (trace, EMBER_REDACT_DROP_EVENTS, cancellable, error)
                          : ember_trace_ref (trace);
  if (shown == NULL)
    return FALSE;
  by_method.shape.grouping = EMBER_BY_METHOD;
  profile = ember_profile_new (shown, &by_method);

  if (g_strcmp0 (g_file_peek_path (destination), "/dev/stdout") == 0 ||
      g_file_query_file_type (destination, G_FILE_QUERY_INFO_NONE, cancellable) == G_FILE_TYPE_SPECIAL)
    return write_into (profile, options, destination, cancellable, error);
  draft = ember_draft_new (destination, error);
  return draft != NULL && write_into (profile, options, ember_draft_get_file (draft), cancellable, error) &&
         ember_draft_commit (draft, TRUE, error);
}
