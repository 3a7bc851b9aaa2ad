#include "ember-tab.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-glimpse.h"

/* A file gets a first picture if, at its pace so far, it has this long to go. */
#define SLOW_IMPORT (700 * G_TIME_SPAN_MILLISECOND)

struct _EmberTab
{
  AdwBin parent_instance;
  GtkStack *stack;
  AdwStatusPage *loading_page;
  GtkProgressBar *progress;
  AdwStatusPage *error_page;
  EmberDocument *document;
  EmberDocument *beginning; /* this and its view are there only during a slow import */
  EmberGlimpse *glimpse;
  gint64 began;
  EmberTraceView *view;
  GPtrArray *queue; /* of GVariant: an action's name, and maybe its parameter */
};

static guint opened_signal;

G_DEFINE_FINAL_TYPE (EmberTab, ember_tab, ADW_TYPE_BIN)

char *
ember_file_dup_title (GFile *file)
{
  g_autofree char *name = g_file_get_basename (file);

  return g_filename_display_name (name);
}

static void
on_beginning_loaded (EmberTab *self)
{
  if (!ember_glimpse_can_show (self->beginning))
    return;
  self->glimpse = g_object_new (EMBER_TYPE_GLIMPSE, NULL);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->glimpse));
  ember_pane_set_document (EMBER_PANE (self->glimpse), self->beginning);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->glimpse));
}

static void
drop_beginning (EmberTab *self)
{
  if (self->beginning != NULL)
    g_object_run_dispose (G_OBJECT (self->beginning));
  g_clear_object (&self->beginning);
}

static gboolean
show_progress (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberTab *self = EMBER_TAB (widget);
  double fraction = ember_document_get_progress (self->document);
  double elapsed = (double) (g_get_monotonic_time () - self->began);

  if (!ember_document_is_busy (self->document) || self->view != NULL)
    return G_SOURCE_REMOVE;
  gtk_progress_bar_set_fraction (self->progress, fraction);
  if (self->glimpse != NULL)
    ember_glimpse_set_progress (self->glimpse, fraction);

  /* A pipe, which can be read only once, and a cached index both report no progress. */
  if (self->beginning == NULL && fraction > 0 && elapsed * (1 - fraction) / fraction > SLOW_IMPORT)
    {
      self->beginning = ember_document_new_glimpse (ember_tab_get_file (self));
      g_signal_connect_object (self->beginning, "loaded", G_CALLBACK (on_beginning_loaded), self,
                               G_CONNECT_SWAPPED);
    }
  return G_SOURCE_CONTINUE;
}

static void
show_error (EmberTab *self, const GError *error)
{
  g_autofree char *name = ember_file_dup_title (ember_tab_get_file (self));
  g_autofree char *title = g_strdup_printf (_ ("Could Not Open “%s”"), name);

  ember_status_page_set_text (self->error_page, title, error->message);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->error_page));
}

static void
activate_queue (EmberTab *self)
{
  for (guint i = 0; i < self->queue->len; i++)
    {
      g_autoptr (GVariant) parameter = NULL;
      const char *name;

      g_variant_get (g_ptr_array_index (self->queue, i), "(&smv)", &name, &parameter);
      g_action_group_activate_action (ember_trace_view_get_actions (self->view), name, parameter);
    }
  g_ptr_array_set_size (self->queue, 0);
}

void
ember_tab_queue_action (EmberTab *self, const char *name, GVariant *parameter)
{
  g_ptr_array_add (self->queue, g_variant_ref_sink (g_variant_new ("(smv)", name, parameter)));
  if (self->view != NULL)
    activate_queue (self);
}

static void
on_loaded (EmberTab *self)
{
  if (self->glimpse != NULL)
    gtk_stack_remove (self->stack, GTK_WIDGET (g_steal_pointer (&self->glimpse)));
  drop_beginning (self);
  if (ember_document_get_error (self->document) != NULL)
    {
      show_error (self, ember_document_get_error (self->document));
      return;
    }

  self->view = g_object_new (EMBER_TYPE_TRACE_VIEW, NULL);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->view));
  ember_pane_set_document (EMBER_PANE (self->view), self->document);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->view));
  g_signal_emit (self, opened_signal, 0);
  activate_queue (self);
}

EmberTab *
ember_tab_new (GFile *file)
{
  EmberTab *self = g_object_new (EMBER_TYPE_TAB, NULL);
  g_autofree char *name = ember_file_dup_title (file);

  self->document = ember_document_new (file);
  g_signal_connect_object (self->document, "loaded", G_CALLBACK (on_loaded), self, G_CONNECT_SWAPPED);
  ember_status_page_set_text (self->loading_page, _ ("Indexing…"), name);
  self->began = g_get_monotonic_time ();
  gtk_widget_add_tick_callback (GTK_WIDGET (self), show_progress, NULL, NULL);
  return self;
}

GFile *
ember_tab_get_file (EmberTab *self)
{
  return ember_document_get_file (self->document);
}

EmberTraceView *
ember_tab_get_view (EmberTab *self)
{
  return self->view;
}

void
ember_tab_close (EmberTab *self)
{
  drop_beginning (self);
  g_object_run_dispose (G_OBJECT (self->document));
}

static void
ember_tab_finalize (GObject *object)
{
  g_ptr_array_unref (EMBER_TAB (object)->queue);
  drop_beginning (EMBER_TAB (object));
  g_clear_object (&EMBER_TAB (object)->document);
  G_OBJECT_CLASS (ember_tab_parent_class)->finalize (object);
}

static void
ember_tab_class_init (EmberTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_tab_finalize;
  opened_signal =
      g_signal_new ("opened", EMBER_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTab, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, loading_page);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, progress);
  gtk_widget_class_bind_template_child (widget_class, EmberTab, error_page);
}

static void
ember_tab_init (EmberTab *self)
{
  self->queue = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
}
