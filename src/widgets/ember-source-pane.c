#include "ember-source-pane.h"

#include <glib/gi18n.h>

#include "ember-module-list.h"
#include "ember-rows.h"
#include "ember-source-lines.h"
#include "ember-symbols-dialog.h"

#define LINE_LIMIT 12

struct _EmberSourcePane
{
  EmberPane parent_instance;
  GtkWidget *unnamed;
  GtkLabel *heading;
  GtkListBox *lines;
  GtkLabel *caveat;
  EmberWorker *reader;
};

G_DEFINE_FINAL_TYPE (EmberSourcePane, ember_source_pane, EMBER_TYPE_PANE)

typedef struct
{
  EmberProfile *profile;
  guint32 symbol;
  EmberSourceLines *source; /* NULL in a request */
} Reading;

static Reading *
reading_new (EmberProfile *profile, guint32 symbol, EmberSourceLines *source)
{
  return g_memdup2 (&(Reading){ ember_profile_ref (profile), symbol, source }, sizeof (Reading));
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->source, ember_source_lines_free);
  ember_profile_unref (reading->profile);
  g_free (reading);
}

static gpointer
read_lines (gpointer data, GCancellable *cancellable, GError **error)
{
  const Reading *request = data;

  return reading_new (request->profile, request->symbol,
                      ember_source_lines_new (request->profile, request->symbol));
}

/* A line of another file than @main_file, or whose text is not at hand, goes by its file's name. */
static void
add_line (EmberRows *rows, const EmberProfile *profile, const EmberLineCost *line, const char *main_file)
{
  g_autofree char *name = g_path_get_basename (line->file);
  char *text = line->text != NULL && line->file == main_file
                   ? g_strdup_printf ("%u  %s", line->line, line->text)
                   : g_strdup_printf ("%s:%u", name, line->line);
  g_autofree char *tooltip =
      g_strdup_printf ("%s:%u%s%s", line->file, line->line, line->text != NULL ? "\n" : "",
                       line->text != NULL ? line->text : "");
  EmberCellContent cost = ember_cell_content_of_cost (profile, line->total.weight);

  /* The code needs the room that a percentage would take. */
  g_clear_pointer (&cost.note, g_free);
  ember_rows_add (rows, (EmberCellContent){ text }, cost, NULL, 0);
  gtk_widget_set_tooltip_text (GTK_WIDGET (gtk_list_box_get_row_at_index (rows->list, rows->n_rows - 1)),
                               tooltip);
}

static void
show_caveat (EmberSourcePane *self, const EmberSourceLines *source, gboolean has_text)
{
  g_autoptr (GString) text = g_string_new (_ ("Each line’s cost includes what it calls."));

  if (source->lines->len > LINE_LIMIT)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("These are the costliest of %u line.",
                                      "These are the costliest of %u lines.", source->lines->len),
                            source->lines->len);
  if (!has_text)
    g_string_append_printf (text, " %s", _ ("The source file is not on this machine."));
  else if (source->may_be_edited)
    g_string_append_printf (text, " %s",
                            _ ("The source is newer than the binary, so its lines may have moved."));
  gtk_label_set_text (self->caveat, text->str);
}

static void
show_lines (gpointer owner, gpointer result, const GError *error)
{
  EmberSourcePane *self = owner;
  Reading *reading = result;
  const EmberLineCost *lines = (const EmberLineCost *) reading->source->lines->data;
  g_autoptr (GArray) chosen = ember_source_lines_choose (reading->source, LINE_LIMIT);
  g_autoptr (GArray) costliest = ember_source_lines_choose (reading->source, 1);
  EmberRows rows = { self->lines };

  if (chosen->len > 0)
    {
      const EmberLineCost *main_line = &lines[g_array_index (costliest, guint, 0)];
      g_autofree char *name = g_path_get_basename (main_line->file);
      /* Translators: %s is the name of a source file. */
      g_autofree char *heading = g_strdup_printf (_ ("Lines of %s"), name);

      gtk_label_set_text (self->heading, heading);
      show_caveat (self, reading->source, main_line->text != NULL);
      for (guint i = 0; i < chosen->len; i++)
        add_line (&rows, reading->profile, &lines[g_array_index (chosen, guint, i)], main_line->file);
    }
  ember_rows_finish (&rows);
  reading_free (reading);
}

static const EmberWork reading_lines = { read_lines, show_lines, reading_free, reading_free };

static void
show_report (EmberPane *pane)
{
  EmberSourcePane *self = EMBER_SOURCE_PANE (pane);
  const EmberMethodReport *report = ember_document_get_report (ember_pane_get_document (pane));
  gboolean is_on_method =
      report != NULL && ember_selection_get_focus (ember_pane_get_selection (self))->symbol != 0;

  gtk_widget_set_visible (self->unnamed,
                          is_on_method && ember_profile_symbol (report->profile, report->symbol)->role ==
                                              EMBER_ROLE_UNRESOLVED);
  if (is_on_method && report->profile->trace->index->native->lines->len > 0)
    {
      ember_worker_submit (self->reader, reading_new (report->profile, report->symbol, NULL));
      return;
    }
  ember_worker_cancel (self->reader);
  ember_rows_finish (&(EmberRows){ self->lines });
}

static void
on_symbols (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_symbols_dialog_present (EMBER_WINDOW (gtk_widget_get_root (self)), ember_pane_get_document (self));
}

static void
attach (EmberPane *pane)
{
  static const GActionEntry entries[] = { { "symbols", on_symbols } };
  const EmberIndex *index = ember_pane_get_trace (pane)->index;

  EMBER_SOURCE_PANE (pane)->reader = ember_pane_hire (pane, &reading_lines);
  if (ember_index_has_native_modules (index))
    ember_pane_add_actions (pane, entries, G_N_ELEMENTS (entries));
  else
    gtk_widget_hide (GTK_WIDGET (pane));
}

static void
ember_source_pane_class_init (EmberSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_focus = show_report;
  EMBER_PANE_CLASS (klass)->show_report = show_report;

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-source-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePane, unnamed);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePane, heading);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePane, lines);
  gtk_widget_class_bind_template_child (widget_class, EmberSourcePane, caveat);
}

static void
ember_source_pane_init (EmberSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
