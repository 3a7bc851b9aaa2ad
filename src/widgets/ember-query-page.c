#include "ember-query-page.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-format.h"
#include "ember-question.h"
#include "ember-saving.h"
#include "ember-table.h"
#include "review/ember-export-actions.h"

/* A column is as wide as its title and its first rows, in digits. */
#define MEASURED_ROWS 100
#define WIDEST_COLUMN 64

static const char hot_spots_sql[] = "SELECT methods.name, round(sum(selected_weight), 3) AS self, unit\n"
                                    "FROM samples JOIN methods ON methods.id = method_id\n"
                                    "WHERE selected_weight > 0 GROUP BY methods.id ORDER BY self DESC";
static const char heap_sql[] = "SELECT * FROM heap_types ORDER BY retained_bytes DESC";
static const char counters_sql[] =
    "SELECT name, min(value), avg(value), max(value), unit FROM counters GROUP BY name";
static const char events_sql[] =
    "SELECT provider, name, count(*) AS n FROM events GROUP BY 1, 2 ORDER BY n DESC";

struct _EmberQueryPage
{
  EmberPane parent_instance;
  GtkTextView *editor;
  GtkStack *buttons;
  GtkLabel *count_label;
  GtkStack *stack;
  EmberTable *table;
  AdwStatusPage *status_page;
  GMenu *views_menu;

  EmberWorker *worker; /* not the document's, which would look busy for as long as a query runs */
  EmberReply *reply;
  EmberColumn *columns;
};

G_DEFINE_FINAL_TYPE (EmberQueryPage, ember_query_page, EMBER_TYPE_PANE)

static EmberCellContent
fill (gpointer owner, guint row, guint column)
{
  EmberQueryPage *self = owner;
  const EmberSqlValue *value = ember_reply_get (self->reply, row, column);
  gboolean is_number = (self->columns[column].flags & EMBER_COLUMN_NUMBERS) != 0;

  return (EmberCellContent){ g_strdup (value->text != NULL ? value->text : "–"), .is_number = is_number };
}

static void
ignore_row (gpointer owner, guint row)
{
}

static EmberColumn
describe_column (const EmberReply *reply, guint position)
{
  const char *title = g_ptr_array_index (reply->titles, position);
  glong width = g_utf8_strlen (title, -1);
  gboolean has_text = FALSE;

  for (guint row = 0; row < MIN (reply->n_rows, MEASURED_ROWS); row++)
    {
      const EmberSqlValue *value = ember_reply_get (reply, row, position);

      has_text |= value->type == EMBER_SQL_TEXT;
      width = MAX (width, value->text != NULL ? g_utf8_strlen (value->text, -1) : 0);
    }
  return (EmberColumn){ title[0] != '\0' ? title : " ", (int) MIN (width + 2, WIDEST_COLUMN),
                        has_text ? 0 : EMBER_COLUMN_NUMBERS };
}

static void
show_status (EmberQueryPage *self, const char *title, const char *description)
{
  ember_status_page_set_text (self->status_page, title, description);
  gtk_stack_set_visible_child_name (self->stack, "status");
  gtk_label_set_text (self->count_label, "");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.export", FALSE);
}

static void
show_count (EmberQueryPage *self)
{
  guint n_rows = self->reply->n_rows;
  g_autofree char *count = ember_format_count (n_rows);
  g_autofree char *text = self->reply->has_more
                              ? g_strdup_printf (_ ("The first %s rows. Export saves all."), count)
                              : g_strdup_printf (ngettext ("%s row", "%s rows", n_rows), count);

  gtk_label_set_text (self->count_label, text);
}

static void
show_reply (EmberQueryPage *self, EmberReply *reply)
{
  /* The table uses the old ones until it has the new. */
  g_autoptr (EmberReply) old_reply = self->reply;
  g_autofree EmberColumn *old_columns = self->columns;

  ember_table_update (self->table, 0);
  self->reply = reply;
  self->columns = g_new0 (EmberColumn, reply->titles->len + 1);
  for (guint i = 0; i < reply->titles->len; i++)
    self->columns[i] = describe_column (reply, i);
  ember_table_set_columns (self->table, self->columns, 0);
  ember_table_update (self->table, reply->n_rows);
  gtk_stack_set_visible_child_name (self->stack, "table");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.export", TRUE);
  show_count (self);
}

static void
set_running (EmberQueryPage *self, gboolean is_running)
{
  gtk_stack_set_visible_child_name (self->buttons, is_running ? "stop" : "run");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "query.stop", is_running);
  gtk_widget_set_sensitive (GTK_WIDGET (self->stack), !is_running);
}

static gpointer
find_reply (gpointer question, GCancellable *cancellable, GError **error)
{
  return ember_reply_new (question, cancellable, error);
}

static void
deliver (gpointer self, gpointer reply, const GError *error)
{
  set_running (self, FALSE);
  if (reply != NULL)
    show_reply (self, reply);
  else
    show_status (self, _ ("The Query Failed"), error->message);
}

static const EmberWork work = { find_reply, deliver, (GDestroyNotify) ember_question_free,
                                (GDestroyNotify) ember_reply_free };

static void
on_run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberQueryPage *self = EMBER_QUERY_PAGE (widget);
  g_autofree char *sql = NULL;

  g_object_get (gtk_text_view_get_buffer (self->editor), "text", &sql, NULL);
  ember_worker_cancel (self->worker);
  ember_worker_submit (self->worker, ember_question_new (ember_pane_get_trace (self),
                                                         &ember_pane_get_profile (self)->query, sql));
  set_running (self, TRUE);
  gtk_label_set_text (self->count_label, _ ("Running…"));
  gtk_widget_grab_focus (widget);
}

static void
on_stop (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberQueryPage *self = EMBER_QUERY_PAGE (widget);

  ember_worker_cancel (self->worker);
  set_running (self, FALSE);
  show_status (self, _ ("Query Stopped"), "");
  gtk_widget_grab_focus (widget);
}

/* It goes in as an edit, so that Undo brings back what the user had written. */
static void
on_browse (GtkWidget *widget, const char *action, GVariant *name)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (EMBER_QUERY_PAGE (widget)->editor);
  g_autofree char *sql = g_strdup_printf ("SELECT * FROM %s LIMIT 100", g_variant_get_string (name, NULL));
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, sql, -1);
  gtk_text_buffer_end_user_action (buffer);
  on_run (widget, NULL, NULL);
}

static void
on_export (GtkWidget *widget, const char *action, GVariant *suffix)
{
  g_autofree char *name = ember_pane_suggest_name (widget, g_variant_get_string (suffix, NULL));

  ember_choose_destination (widget, "query.export-to", "", name, EMBER_PRIVACY_NOT_ASKED);
}

static gboolean
save_result (gpointer question, GFile *destination, GCancellable *cancellable, GError **error)
{
  return ember_question_save (question, destination, cancellable, error);
}

static void
on_export_to (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const EmberReply *reply = EMBER_QUERY_PAGE (widget)->reply;
  g_autoptr (GFile) destination = ember_destination_parse (parameter, NULL, NULL);

  if (reply != NULL)
    ember_save (widget, destination, save_result,
                ember_question_new (reply->question->trace, &reply->question->query, reply->question->sql),
                (GDestroyNotify) ember_question_free);
}

/* A result that was weighed by the selection would otherwise disagree with the other pages. */
static void
show_profile (EmberPane *pane)
{
  EmberQueryPage *self = EMBER_QUERY_PAGE (pane);
  const EmberQuestion *shown = self->reply != NULL ? self->reply->question : NULL;
  const EmberQuery *query = &ember_pane_get_profile (self)->query;

  if (shown == NULL || ember_worker_is_busy (self->worker) ||
      strcasestr (shown->sql, "selected_weight") == NULL ||
      gtk_stack_get_visible_child (self->stack) != GTK_WIDGET (self->table) ||
      ember_query_equal (&shown->query, query))
    return;
  ember_worker_submit (self->worker, ember_question_new (shown->trace, query, shown->sql));
  set_running (self, TRUE);
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, ignore_row, ignore_row };
  EmberQueryPage *self = EMBER_QUERY_PAGE (pane);
  const EmberTrace *trace = ember_pane_get_trace (self);

  self->worker = ember_worker_new (&work, self);
  ember_table_set_owner (self->table, &functions, self, _ ("Query result"));
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->editor),
                            trace->metrics->len > 0           ? hot_spots_sql
                            : trace->index->heaps->len > 0    ? heap_sql
                            : trace->index->counters->len > 1 ? counters_sql
                                                              : events_sql,
                            -1);
}

static gboolean
ember_query_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_QUERY_PAGE (widget)->editor));
}

static void
ember_query_page_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_QUERY_PAGE (object)->worker, ember_worker_dismiss);
  G_OBJECT_CLASS (ember_query_page_parent_class)->dispose (object);
}

static void
ember_query_page_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_QUERY_PAGE (object)->reply, ember_reply_free);
  g_free (EMBER_QUERY_PAGE (object)->columns);
  G_OBJECT_CLASS (ember_query_page_parent_class)->finalize (object);
}

static void
ember_query_page_class_init (EmberQueryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "query.run", NULL, on_run);
  gtk_widget_class_install_action (widget_class, "query.stop", NULL, on_stop);
  gtk_widget_class_install_action (widget_class, "query.browse", "s", on_browse);
  gtk_widget_class_install_action (widget_class, "query.export", "s", on_export);
  gtk_widget_class_install_action (widget_class, "query.export-to", "(ssb)", on_export_to);

  G_OBJECT_CLASS (klass)->dispose = ember_query_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_query_page_finalize;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_profile = show_profile;
  widget_class->grab_focus = ember_query_page_grab_focus;
  widget_class->focus = ember_bin_move_focus;

  g_type_ensure (EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-query-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, editor);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, count_label);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, table);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, status_page);
  gtk_widget_class_bind_template_child (widget_class, EmberQueryPage, views_menu);
}

static void
list_views (GMenu *menu)
{
  for (const EmberSqlView *const *view = ember_views; *view != NULL; view++)
    {
      g_autofree char *action = g_strconcat ("query.browse::", (*view)->name, NULL);
      g_autoptr (GString) label = g_string_new (NULL);

      g_string_printf (label, "%s — %s", (*view)->name, _ ((*view)->summary));
      g_string_replace (label, "_", "__", 0); /* not a mnemonic */
      g_menu_append (menu, label->str, action);
    }
}

static void
ember_query_page_init (EmberQueryPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  list_views (self->views_menu);
  ember_stack_conceal_hidden_pages (self->buttons);
  ember_stack_conceal_hidden_pages (self->stack);
  set_running (self, FALSE);
  show_status (self, _ ("Ask the Trace in SQL"),
               _ ("Ctrl+Enter runs the query. The views hold the whole trace; samples.selected_weight "
                  "follows the selection."));
}
