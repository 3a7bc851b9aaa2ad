#include "ember-filter-entry.h"

#include <math.h>

#include "ember-format.h"
#include "ember-glossary-work.h"
#include "ember-query-terms.h"
#include "ember-rows.h"

#define COMPLETION_LIMIT 8

struct _EmberFilterEntry
{
  EmberPane parent_instance;
  GtkEditable *entry;
  GtkPopover *popover;
  GtkListBox *list;
  GtkLabel *problem;
  EmberWorker *glossarist;
  GArray *glossary;    /* NULL until it has been made */
  GArray *completions; /* of EmberCompletion; nullable */
  gboolean is_editing;
  EmberQuery base; /* what the typed terms are added to, while editing */
};

G_DEFINE_FINAL_TYPE (EmberFilterEntry, ember_filter_entry, EMBER_TYPE_PANE)

static void
show_completions (EmberFilterEntry *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  EmberRows rows = { self->list };

  g_clear_pointer (&self->completions, g_array_unref);
  if (self->glossary != NULL && self->is_editing)
    self->completions = ember_glossary_complete (self->glossary, text, COMPLETION_LIMIT);
  for (guint i = 0; self->completions != NULL && i < self->completions->len; i++)
    {
      const EmberCompletion *completion = &g_array_index (self->completions, EmberCompletion, i);
      EmberCellContent share = { 0 };

      if (!isnan (completion->share))
        share = (EmberCellContent){ ember_format_share (completion->share), NULL, TRUE,
                                    .bar = completion->share };
      ember_rows_add (&rows, (EmberCellContent){ g_strdup (completion->term) }, share, "entry.complete", i);
      gtk_widget_set_focusable (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) i)), FALSE);
    }
  ember_rows_finish (&rows);
  gtk_list_box_unselect_all (self->list);
  gtk_widget_set_visible (GTK_WIDGET (self->popover),
                          self->is_editing &&
                              (rows.n_rows > 0 || gtk_widget_get_visible (GTK_WIDGET (self->problem))));
}

static void
show_glossary (gpointer owner, gpointer glossary, const GError *error)
{
  EmberFilterEntry *self = owner;

  g_clear_pointer (&self->glossary, g_array_unref);
  self->glossary = glossary;
  show_completions (self);
}

static const EmberWork glossing = { ember_glossary_run, show_glossary, (GDestroyNotify) ember_profile_unref,
                                    (GDestroyNotify) g_array_unref };

static void
begin_editing (EmberFilterEntry *self)
{
  if (self->is_editing)
    return;
  self->is_editing = TRUE;
  self->base = ember_query_copy (ember_selection_get_query (ember_pane_get_selection (self)));
  ember_selection_begin_gesture (ember_pane_get_selection (self));
  ember_worker_submit (self->glossarist, ember_profile_ref (ember_pane_get_profile (self)));
}

static void
show_problem (EmberFilterEntry *self, const GError *error)
{
  gtk_label_set_text (self->problem, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                               error != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                               -1);
  if (error != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
}

static void
end_editing (EmberFilterEntry *self, gboolean keeps_terms)
{
  if (!self->is_editing)
    return;
  self->is_editing = FALSE;
  ember_query_clear (&self->base);
  if (keeps_terms)
    ember_selection_end_gesture (ember_pane_get_selection (self));
  else
    ember_selection_cancel_gesture (ember_pane_get_selection (self));
  gtk_editable_set_text (self->entry, "");
  show_problem (self, NULL);
  show_completions (self);
}

static gboolean
apply (EmberFilterEntry *self, GError **error)
{
  g_auto (EmberQuery) query = ember_query_copy (&self->base);
  gboolean is_sound =
      ember_query_add_terms (&query, ember_pane_get_trace (self), gtk_editable_get_text (self->entry), error);

  ember_selection_set_query (ember_pane_get_selection (self), &query);
  return is_sound;
}

static void
on_changed (EmberFilterEntry *self)
{
  if (gtk_editable_get_text (self->entry)[0] != '\0')
    begin_editing (self);
  show_problem (self, NULL);
  show_completions (self);
}

/* Half of a term is no mistake, and is not previewed, while there is something to complete it with. */
static gboolean
is_incomplete (EmberFilterEntry *self)
{
  for (guint i = 0; self->completions != NULL && i < self->completions->len; i++)
    if (g_str_equal (g_array_index (self->completions, EmberCompletion, i).text,
                     gtk_editable_get_text (self->entry)))
      return FALSE;
  return self->completions != NULL && self->completions->len > 0;
}

static void
on_typing_paused (EmberFilterEntry *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->is_editing || is_incomplete (self) || apply (self, &error))
    return;
  show_problem (self, error);
  show_completions (self);
}

static void
complete (EmberFilterEntry *self, guint position)
{
  g_autofree char *text = NULL;

  if (self->completions == NULL || position >= self->completions->len)
    return;
  text = g_strdup (g_array_index (self->completions, EmberCompletion, position).text);

  gtk_editable_set_text (self->entry, text);
  gtk_editable_set_position (self->entry, -1);
}

static void
on_activate (EmberFilterEntry *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  g_autoptr (GError) error = NULL;

  if (row != NULL)
    complete (self, gtk_list_box_row_get_index (row));
  if (!self->is_editing || apply (self, &error))
    end_editing (self, TRUE);
  show_problem (self, error);
  show_completions (self);
}

static void
on_complete_action (GtkWidget *widget, const char *name, GVariant *position)
{
  complete (EMBER_FILTER_ENTRY (widget), g_variant_get_uint32 (position));
  on_activate (EMBER_FILTER_ENTRY (widget));
}

static void
on_escape (EmberFilterEntry *self)
{
  g_autoptr (GVariant) page = g_action_get_state (G_ACTION (ember_pane_find_action (self, "page")));

  end_editing (self, FALSE);
  g_action_activate (G_ACTION (ember_pane_find_action (self, "page")), page);
}

static void
on_focus_left (EmberFilterEntry *self)
{
  end_editing (self,
               self->is_editing && gtk_editable_get_text (self->entry)[0] != '\0' && apply (self, NULL));
}

static gboolean
on_key_pressed (EmberFilterEntry *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int position = row != NULL ? gtk_list_box_row_get_index (row) : -1;
  int count = self->completions != NULL ? (int) self->completions->len : 0;

  if (count > 0 && (key == GDK_KEY_Down || key == GDK_KEY_Up))
    gtk_list_box_select_row (self->list,
                             gtk_list_box_get_row_at_index (
                                 self->list, key == GDK_KEY_Down ? (position + 1) % count
                                                                 : (MAX (position, 0) + count - 1) % count));
  else if (key == GDK_KEY_Tab && row != NULL)
    complete (self, position);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_type_filter (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberFilterEntry *self = user_data;

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  begin_editing (self);
}

static void
on_edit_term (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberFilterEntry *self = user_data;
  guint position = g_variant_get_uint32 (parameter);
  g_autoptr (EmberFilter) filter = NULL;

  on_focus_left (self);
  on_type_filter (action, NULL, self);
  if (position >= ember_filter_count (self->base.filter))
    return;
  filter = self->base.filter;
  self->base.filter = ember_filter_remove (filter, position);
  gtk_editable_set_text (self->entry,
                         ((const EmberTerm *) g_ptr_array_index (filter->terms, position))->text);
  gtk_editable_set_position (self->entry, -1);
}

static void
attach (EmberPane *pane)
{
  static const GActionEntry entries[] = { { "type-filter", on_type_filter },
                                          { "edit-term", on_edit_term, "u" } };

  EMBER_FILTER_ENTRY (pane)->glossarist = ember_pane_hire (pane, &glossing);
  ember_pane_add_actions (pane, entries, G_N_ELEMENTS (entries));
}

static void
ember_filter_entry_dispose (GObject *object)
{
  EmberFilterEntry *self = EMBER_FILTER_ENTRY (object);

  if (self->is_editing)
    ember_query_clear (&self->base);
  self->is_editing = FALSE;
  if (self->popover != NULL && gtk_widget_get_parent (GTK_WIDGET (self->popover)) != NULL)
    gtk_widget_unparent (GTK_WIDGET (self->popover));
  self->popover = NULL;
  G_OBJECT_CLASS (ember_filter_entry_parent_class)->dispose (object);
}

static void
ember_filter_entry_finalize (GObject *object)
{
  EmberFilterEntry *self = EMBER_FILTER_ENTRY (object);

  g_clear_pointer (&self->glossary, g_array_unref);
  g_clear_pointer (&self->completions, g_array_unref);
  G_OBJECT_CLASS (ember_filter_entry_parent_class)->finalize (object);
}

static void
ember_filter_entry_class_init (EmberFilterEntryClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_filter_entry_finalize;
  EMBER_PANE_CLASS (klass)->attach = attach;
  G_OBJECT_CLASS (klass)->dispose = ember_filter_entry_dispose;
  gtk_widget_class_install_action (widget_class, "entry.complete", "u", on_complete_action);

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-filter-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberFilterEntry, entry);
  gtk_widget_class_bind_template_child (widget_class, EmberFilterEntry, popover);
  gtk_widget_class_bind_template_child (widget_class, EmberFilterEntry, list);
  gtk_widget_class_bind_template_child (widget_class, EmberFilterEntry, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_typing_paused);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_escape);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_left);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
ember_filter_entry_init (EmberFilterEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->popover), GTK_WIDGET (self));
}
