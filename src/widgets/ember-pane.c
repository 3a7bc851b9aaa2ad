#include "ember-pane.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-vocabulary.h"

typedef enum
{
  STALE_SCOPE = 1 << 0,
  STALE_PROFILE = 1 << 1,
  STALE_FOCUS = 1 << 2,
  STALE_REPORT = 1 << 3
} Staleness;

typedef struct
{
  EmberDocument *document;
  GPtrArray *workers;
  guint staleness;
} EmberPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberPane, ember_pane, ADW_TYPE_BIN)

static void
catch_up (EmberPane *self, guint staleness)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (self);
  EmberPaneClass *klass = EMBER_PANE_GET_CLASS (self);
  void (*const steps[]) (EmberPane *) = { klass->show_scope, klass->show_profile, klass->show_focus,
                                          klass->show_report };

  priv->staleness |= staleness;
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  staleness = priv->staleness;
  priv->staleness = 0;
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    if ((staleness & 1 << i) && steps[i] != NULL)
      steps[i](self);
}

void
ember_pane_show_scope_again (gpointer self)
{
  catch_up (EMBER_PANE (self), STALE_SCOPE);
}

static void
on_profile_changed (EmberPane *self)
{
  catch_up (self, STALE_PROFILE);
}

static void
on_focus_changed (EmberPane *self)
{
  catch_up (self, STALE_FOCUS);
}

static void
on_report_changed (EmberPane *self)
{
  catch_up (self, STALE_REPORT);
}

static void
hand_down (GtkWidget *widget, EmberDocument *document)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (EMBER_IS_PANE (child))
      ember_pane_set_document (EMBER_PANE (child), document);
    else
      hand_down (child, document);
}

void
ember_pane_set_document (EmberPane *self, EmberDocument *document)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (self);
  EmberSelection *selection = ember_document_get_selection (document);

  if (priv->document != NULL)
    return;
  priv->document = g_object_ref (document);
  g_signal_connect_object (selection, "scope-changed", G_CALLBACK (ember_pane_show_scope_again), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (selection, "focus-changed", G_CALLBACK (on_focus_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "profile-changed", G_CALLBACK (on_profile_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "report-changed", G_CALLBACK (on_report_changed), self,
                           G_CONNECT_SWAPPED);
  hand_down (GTK_WIDGET (self), document);
  if (EMBER_PANE_GET_CLASS (self)->attach != NULL)
    EMBER_PANE_GET_CLASS (self)->attach (self);
  catch_up (self, STALE_SCOPE | STALE_PROFILE | STALE_FOCUS | STALE_REPORT);
}

EmberDocument *
ember_pane_get_document (gpointer self)
{
  return ((EmberPanePrivate *) ember_pane_get_instance_private (EMBER_PANE (self)))->document;
}

EmberSelection *
ember_pane_get_selection (gpointer self)
{
  return ember_document_get_selection (ember_pane_get_document (self));
}

EmberTrace *
ember_pane_get_trace (gpointer self)
{
  return ember_document_get_trace (ember_pane_get_document (self));
}

EmberProfile *
ember_pane_get_profile (gpointer self)
{
  return ember_document_get_profile (ember_pane_get_document (self));
}

EmberWorker *
ember_pane_hire (gpointer self, const EmberWork *work)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (EMBER_PANE (self));
  EmberWorker *worker = ember_document_hire (priv->document, work, self);

  g_ptr_array_add (priv->workers, worker);
  return worker;
}

void
ember_pane_add_actions (gpointer self, const GActionEntry *entries, int n_entries)
{
  g_action_map_add_action_entries (ember_document_get_actions (ember_pane_get_document (self)), entries,
                                   n_entries, self);
}

GSimpleAction *
ember_pane_find_action (gpointer self, const char *name)
{
  return G_SIMPLE_ACTION (
      g_action_map_lookup_action (ember_document_get_actions (ember_pane_get_document (self)), name));
}

void
ember_show_toast (gpointer widget, const char *text)
{
  gtk_widget_activate_action (widget, "win.toast", "s", text);
}

void
ember_show_problem (gpointer widget, const char *heading, const char *text)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, text);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

void
ember_status_page_set_text (AdwStatusPage *page, const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text (description, -1);

  adw_status_page_set_title (page, title);
  adw_status_page_set_description (page, markup);
}

gboolean
ember_pane_explain_emptiness (gpointer self, AdwStatusPage *page)
{
  const EmberProfile *profile = ember_pane_get_profile (self);
  const char *blame = ember_document_get_answer (ember_pane_get_document (self))->blame;
  g_autofree char *absence = ember_metric_dup_absence (profile->query.metric);

  if (ember_profile_is_compared (profile) && profile->other_total[0].weight > 0)
    return FALSE;
  if (profile->series == NULL)
    ember_status_page_set_text (page, _ ("Not in This Trace"), absence);
  else if (profile->series->length == 0)
    ember_status_page_set_text (page, _ ("Nothing to Show"),
                                _ ("This was being recorded, and none of it happened."));
  else if (blame != NULL)
    ember_status_page_set_text (page, _ ("Nothing Passes the Filter"), blame);
  else if (profile->total[0].weight == 0)
    ember_status_page_set_text (
        page, _ ("Nothing in This Selection"),
        _ ("Choose a wider range, more threads or another metric. Alt+Left goes back."));
  return profile->total[0].weight == 0;
}

/* GTK's own would hand every Tab to grab_focus(), with which pages skip to their main view. */
gboolean
ember_bin_move_focus (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_child_focus (adw_bin_get_child (ADW_BIN (widget)), direction);
}

static void
ember_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_pane_parent_class)->map (widget);
  catch_up (EMBER_PANE (widget), 0);
}

static void
ember_pane_dispose (GObject *object)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (EMBER_PANE (object));

  g_ptr_array_set_size (priv->workers, 0);
  G_OBJECT_CLASS (ember_pane_parent_class)->dispose (object);
}

static void
ember_pane_finalize (GObject *object)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (EMBER_PANE (object));

  g_ptr_array_unref (priv->workers);
  g_clear_object (&priv->document);
  G_OBJECT_CLASS (ember_pane_parent_class)->finalize (object);
}

static void
ember_pane_class_init (EmberPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_pane_finalize;
  GTK_WIDGET_CLASS (klass)->map = ember_pane_map;
  GTK_WIDGET_CLASS (klass)->focus = ember_bin_move_focus;
}

static void
ember_pane_init (EmberPane *self)
{
  EmberPanePrivate *priv = ember_pane_get_instance_private (self);

  priv->workers = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_worker_dismiss);
  ember_conceal_while_unmapped (GTK_WIDGET (self));
}
