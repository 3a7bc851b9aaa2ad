#include "ember-document.h"

#include "ember-open.h"
#include "ember-warnings.h"

#define PROGRESS_STEPS 100000

/* What the loading thread shares with the document. */
typedef struct
{
  GFile *file;
  gboolean is_glimpse;
  int progress;
} Loading;

typedef struct
{
  EmberLanes *lanes;
  GArray *warnings;
  EmberAnswer *answer;
} Content;

typedef struct
{
  EmberTrace *trace;
  EmberQuery query;
  EmberBaseline *baseline;
} Question;

typedef struct
{
  EmberProfile *profile;
  guint32 symbol;
} Inquiry;

struct _EmberDocument
{
  GObject parent_instance;
  Loading *loading;
  GError *error;
  Content *content;
  EmberSelection *selection;
  GSimpleActionGroup *actions;
  EmberNotebook *notebook;
  Question asked; /* without its trace */
  EmberMethodReport *report;

  GPtrArray *workers;
  EmberWorker *profiler; /* these three are among the workers */
  EmberWorker *arranger;
  EmberWorker *reporter;
};

enum
{
  LOADED,
  PROFILE_CHANGED,
  REPORT_CHANGED,
  LANES_CHANGED,
  N_SIGNALS
};

enum
{
  PROP_BUSY = 1,
  N_PROPERTIES
};

static guint signals[N_SIGNALS];
static GParamSpec *properties[N_PROPERTIES];

G_DEFINE_FINAL_TYPE (EmberDocument, ember_document, G_TYPE_OBJECT)

static void
inquiry_free (gpointer inquiry)
{
  ember_profile_unref (((Inquiry *) inquiry)->profile);
  g_free (inquiry);
}

static gpointer
make_report (gpointer request, GCancellable *cancellable, GError **error)
{
  const Inquiry *inquiry = request;

  return ember_method_report_new (inquiry->profile, inquiry->symbol);
}

static void
show_report (gpointer owner, gpointer report, const GError *error)
{
  EmberDocument *self = owner;
  G_GNUC_UNUSED g_autoptr (EmberMethodReport) previous = self->report;

  self->report = report;
  g_signal_emit (self, signals[REPORT_CHANGED], 0);
}

static const EmberWork reporting = { make_report, show_report, inquiry_free,
                                     (GDestroyNotify) ember_method_report_free };

/* Returns: what stands for @symbol in the present profile, which may group methods another way or have
 * lost the baseline that it came from. */
static guint32
translate_symbol (EmberDocument *self, guint32 symbol)
{
  const EmberSymbolTable *symbols = ember_document_get_profile (self)->tree->symbols;

  if (symbol < symbols->n_functions)
    return symbols->symbol_of_function[symbol];
  return symbol < symbols->symbols->len ? symbol : 0;
}

static void
update_report (EmberDocument *self)
{
  guint32 symbol = ember_selection_get_focus (self->selection)->symbol;

  if (translate_symbol (self, symbol) != symbol)
    {
      ember_selection_set_focus (self->selection, &(EmberFocus){ translate_symbol (self, symbol) });
      return;
    }
  if (symbol != 0)
    {
      Inquiry inquiry = { ember_profile_ref (ember_document_get_profile (self)), symbol };

      ember_worker_submit (self->reporter, g_memdup2 (&inquiry, sizeof inquiry));
      return;
    }
  ember_worker_cancel (self->reporter);
  if (self->report != NULL)
    show_report (self, NULL, NULL);
}

static void
question_clear (Question *question)
{
  g_clear_pointer (&question->trace, ember_trace_unref);
  ember_query_clear (&question->query);
  ember_baseline_unref (question->baseline);
}

static void
question_free (gpointer question)
{
  question_clear (question);
  g_free (question);
}

static gpointer
make_answer (gpointer request, GCancellable *cancellable, GError **error)
{
  const Question *question = request;

  return ember_answer_new (question->trace, &question->query, question->baseline);
}

static void
show_answer (gpointer owner, gpointer answer, const GError *error)
{
  EmberDocument *self = owner;
  EmberAnswer *previous = self->content->answer;

  self->content->answer = answer;
  update_report (self);
  g_signal_emit (self, signals[PROFILE_CHANGED], 0);
  ember_answer_free (previous);
}

static const EmberWork profiling = { make_answer, show_answer, question_free,
                                     (GDestroyNotify) ember_answer_free };

static gpointer
make_lanes (gpointer request, GCancellable *cancellable, GError **error)
{
  const Question *question = request;

  return ember_lanes_new_for_query (question->trace, &question->query);
}

static void
show_lanes (gpointer owner, gpointer lanes, const GError *error)
{
  EmberDocument *self = owner;
  G_GNUC_UNUSED g_autoptr (EmberLanes) previous = self->content->lanes;

  self->content->lanes = lanes;
  g_signal_emit (self, signals[LANES_CHANGED], 0);
}

static const EmberWork arranging = { make_lanes, show_lanes, question_free,
                                     (GDestroyNotify) ember_lanes_free };

static void
ask (EmberDocument *self, EmberWorker *worker)
{
  Question question = { ember_trace_ref (ember_document_get_trace (self)),
                        ember_query_copy (&self->asked.query), ember_baseline_ref (self->asked.baseline) };

  ember_worker_submit (worker, g_memdup2 (&question, sizeof question));
}

static void
on_scope_changed (EmberDocument *self)
{
  const EmberQuery *query = ember_selection_get_query (self->selection);
  EmberBaseline *baseline = ember_selection_get_baseline (self->selection);
  gboolean keeps_lanes = ember_filter_equal (query->filter, self->asked.query.filter) &&
                         ember_shape_equal (query->shape, self->asked.query.shape);

  if (ember_query_equal (query, &self->asked.query) && baseline == self->asked.baseline)
    return;
  question_clear (&self->asked);
  self->asked = (Question){ NULL, ember_query_copy (query), ember_baseline_ref (baseline) };
  ask (self, self->profiler);
  if (!keeps_lanes)
    ask (self, self->arranger);
}

static void
loading_clear (gpointer loading)
{
  g_object_unref (((Loading *) loading)->file);
}

static void
loading_unref (gpointer loading)
{
  g_atomic_rc_box_release_full (loading, loading_clear);
}

static void
content_free (gpointer data)
{
  Content *content = data;

  ember_lanes_free (content->lanes);
  g_array_unref (content->warnings);
  ember_answer_free (content->answer);
  g_free (content);
}

static void
note_progress (double fraction, gpointer loading)
{
  g_atomic_int_set (&((Loading *) loading)->progress, (int) (fraction * PROGRESS_STEPS));
}

static gpointer
load (gpointer request, GCancellable *cancellable, GError **error)
{
  Loading *loading = request;
  g_autoptr (EmberTrace) trace = ember_trace_open (
      loading->file, &(EmberOpenOptions){ FALSE, note_progress, loading, loading->is_glimpse }, cancellable,
      error);
  Content *content;

  if (trace == NULL)
    return NULL;
  content = g_new0 (Content, 1);
  content->lanes = ember_lanes_new (trace);
  content->warnings = ember_trace_list_warnings (trace);
  content->answer = ember_answer_new (trace, &EMBER_QUERY_INIT, NULL);
  return content;
}

static void
show_content (gpointer owner, gpointer content, const GError *error)
{
  EmberDocument *self = owner;

  self->content = content;
  self->error = error != NULL ? g_error_copy (error) : NULL;
  if (content != NULL)
    {
      g_signal_connect_object (self->selection, "scope-changed", G_CALLBACK (on_scope_changed), self,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (self->selection, "focus-changed", G_CALLBACK (update_report), self,
                               G_CONNECT_SWAPPED);
    }
  g_signal_emit (self, signals[LOADED], 0);
}

static const EmberWork loading_work = { load, show_content, loading_unref, content_free };

static void
on_worker_busy_changed (EmberDocument *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

EmberWorker *
ember_document_hire (EmberDocument *self, const EmberWork *work, gpointer owner)
{
  EmberWorker *worker = ember_worker_new (work, owner);

  g_signal_connect_object (worker, "notify::busy", G_CALLBACK (on_worker_busy_changed), self,
                           G_CONNECT_SWAPPED);
  g_ptr_array_add (self->workers, g_object_ref (worker));
  return worker;
}

/* Returns: (transfer none) */
static EmberWorker *
hire_for_self (EmberDocument *self, const EmberWork *work)
{
  g_autoptr (EmberWorker) worker = ember_document_hire (self, work, self);

  return worker;
}

static EmberDocument *
document_new (GFile *file, gboolean is_glimpse)
{
  EmberDocument *self = g_object_new (EMBER_TYPE_DOCUMENT, NULL);

  self->loading->file = g_object_ref (file);
  self->loading->is_glimpse = is_glimpse;
  self->notebook = ember_notebook_new (file);
  ember_worker_submit (hire_for_self (self, &loading_work), g_atomic_rc_box_acquire (self->loading));
  return self;
}

EmberDocument *
ember_document_new (GFile *file)
{
  return document_new (file, FALSE);
}

EmberDocument *
ember_document_new_glimpse (GFile *file)
{
  return document_new (file, TRUE);
}

EmberNotebook *
ember_document_get_notebook (EmberDocument *self)
{
  return self->notebook;
}

GFile *
ember_document_get_file (EmberDocument *self)
{
  return self->loading->file;
}

EmberSelection *
ember_document_get_selection (EmberDocument *self)
{
  return self->selection;
}

GActionMap *
ember_document_get_actions (EmberDocument *self)
{
  return G_ACTION_MAP (self->actions);
}

double
ember_document_get_progress (EmberDocument *self)
{
  return (double) g_atomic_int_get (&self->loading->progress) / PROGRESS_STEPS;
}

gboolean
ember_document_is_busy (EmberDocument *self)
{
  for (guint i = 0; i < self->workers->len; i++)
    if (ember_worker_is_busy (g_ptr_array_index (self->workers, i)))
      return TRUE;
  return FALSE;
}

const GError *
ember_document_get_error (EmberDocument *self)
{
  return self->error;
}

EmberTrace *
ember_document_get_trace (EmberDocument *self)
{
  return self->content != NULL ? self->content->lanes->trace : NULL;
}

const EmberLanes *
ember_document_get_lanes (EmberDocument *self)
{
  return self->content != NULL ? self->content->lanes : NULL;
}

const GArray *
ember_document_get_warnings (EmberDocument *self)
{
  return self->content != NULL ? self->content->warnings : NULL;
}

EmberProfile *
ember_document_get_profile (EmberDocument *self)
{
  return self->content != NULL ? self->content->answer->profile : NULL;
}

const EmberAnswer *
ember_document_get_answer (EmberDocument *self)
{
  return self->content != NULL ? self->content->answer : NULL;
}

EmberBaseline *
ember_document_get_baseline (EmberDocument *self)
{
  return ember_selection_get_baseline (self->selection);
}

EmberComparison *
ember_document_get_comparison (EmberDocument *self)
{
  return self->content != NULL ? self->content->answer->comparison : NULL;
}

const EmberMethodReport *
ember_document_get_report (EmberDocument *self)
{
  return self->report;
}

static void
ember_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, ember_document_is_busy (EMBER_DOCUMENT (object)));
}

static void
ember_document_dispose (GObject *object)
{
  g_ptr_array_foreach (EMBER_DOCUMENT (object)->workers, (GFunc) (GCallback) ember_worker_cancel, NULL);
  G_OBJECT_CLASS (ember_document_parent_class)->dispose (object);
}

static void
ember_document_finalize (GObject *object)
{
  EmberDocument *self = EMBER_DOCUMENT (object);

  g_ptr_array_unref (self->workers);
  g_clear_pointer (&self->report, ember_method_report_free);
  g_clear_pointer (&self->content, content_free);
  g_clear_error (&self->error);
  g_object_unref (self->actions);
  g_clear_object (&self->notebook);
  g_object_unref (self->selection);
  question_clear (&self->asked);
  loading_unref (self->loading);
  G_OBJECT_CLASS (ember_document_parent_class)->finalize (object);
}

static void
ember_document_class_init (EmberDocumentClass *klass)
{
  static const char *const signal_names[] = { "loaded", "profile-changed", "report-changed",
                                              "lanes-changed" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = ember_document_get_property;
  object_class->dispose = ember_document_dispose;
  object_class->finalize = ember_document_finalize;
  properties[PROP_BUSY] =
      g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (signal_names[i], EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
ember_document_init (EmberDocument *self)
{
  self->loading = g_atomic_rc_box_new0 (Loading);
  self->selection = ember_selection_new ();
  self->actions = g_simple_action_group_new ();
  self->asked.query = EMBER_QUERY_INIT;
  self->workers = g_ptr_array_new_with_free_func (g_object_unref);
  self->profiler = hire_for_self (self, &profiling);
  self->arranger = hire_for_self (self, &arranging);
  self->reporter = hire_for_self (self, &reporting);
}
