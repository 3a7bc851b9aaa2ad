#include "ember-live-page.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-accessibility.h"
#include "ember-format.h"
#include "ember-gauge-chart.h"
#include "ember-record-bar.h"
#include "ember-saving.h"
#include "findings/ember-finding.h"
#include "recording/ember-recording.h"
#include "recording/ember-watch.h"

struct _EmberLivePage
{
  AdwBin parent_instance;
  GtkLabel *status;
  GtkLabel *caveat;
  GtkWidget *advice;
  GtkLabel *finding;
  GtkWidget *advice_button;
  GtkFlowBox *charts;
  GtkLabel *missing;
  EmberWatch *watch;
  EmberGaugeChart *chart_of_gauge[EMBER_N_GAUGES]; /* NULL until it has had a value */
};

G_DEFINE_FINAL_TYPE (EmberLivePage, ember_live_page, ADW_TYPE_BIN)

static void
show_notice (EmberLivePage *self, const char *text)
{
  gtk_label_set_text (self->caveat, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->caveat), text != NULL);
}

static void
add_chart (EmberLivePage *self, EmberGauge gauge, int position)
{
  self->chart_of_gauge[gauge] = EMBER_GAUGE_CHART (ember_gauge_chart_new (gauge));
  gtk_flow_box_insert (
      self->charts,
      g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", self->chart_of_gauge[gauge], "focusable", FALSE, NULL),
      position);
}

static void
show_charts (EmberLivePage *self)
{
  const GArray *history = ember_watch_get_history (self->watch);
  const EmberGaugeReading *latest = &g_array_index (history, EmberGaugeReading, history->len - 1);
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autofree char *text = NULL;

  for (int gauge = 0, position = 0; gauge < EMBER_N_GAUGES; gauge++)
    {
      if (self->chart_of_gauge[gauge] == NULL && !isnan (latest->values[gauge]))
        add_chart (self, gauge, position);
      if (self->chart_of_gauge[gauge] == NULL)
        {
          g_string_append_printf (missing, "%s%s", missing->len > 0 ? " · " : "",
                                  _ (ember_gauges[gauge].label));
          continue;
        }
      ember_gauge_chart_show (self->chart_of_gauge[gauge], history);
      position++;
    }
  text = missing->len > 0 ? g_strdup_printf (_ ("Not reported by this process: %s"), missing->str)
                          : g_strdup ("");
  gtk_label_set_text (self->missing, text);
}

static void
show_advice (EmberLivePage *self)
{
  g_autoptr (GPtrArray) findings = ember_watch_diagnose (self->watch);
  const EmberFinding *worst = findings->len > 0 ? findings->pdata[0] : NULL;
  const EmberPreset *preset =
      worst != NULL && worst->preset != NULL ? ember_preset_find (worst->preset) : NULL;
  g_autofree char *label = NULL;

  gtk_widget_set_visible (self->advice, worst != NULL);
  gtk_widget_set_visible (self->advice_button, preset != NULL);
  if (worst != NULL)
    gtk_label_set_text (self->finding, worst->summary);
  if (preset == NULL)
    return;
  /* Translators: the name of a preset, such as Allocations. */
  label = g_strdup_printf (_ ("Record “%s”"), _ (preset->title));
  gtk_button_set_label (GTK_BUTTON (self->advice_button), label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->advice_button), "s", preset->id);
}

static void
on_read (EmberLivePage *self)
{
  const GArray *history = ember_watch_get_history (self->watch);
  const EmberProcess *process = ember_watch_get_process (self->watch);
  g_autofree char *duration = ember_format_duration (
      g_array_index (history, EmberGaugeReading, history->len - 1).time * EMBER_MICROSECOND);
  g_autofree char *status =
      g_strdup_printf (_ ("%s, PID %d · the charts cover %s"), process->name, process->pid, duration);

  gtk_label_set_text (self->status, status);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "live.save", TRUE);
  show_notice (self, ember_watch_get_caveat (self->watch));
  show_charts (self);
  show_advice (self);
}

static void
on_ended (EmberLivePage *self)
{
  const GError *error = ember_watch_get_error (self->watch);

  show_notice (self, error != NULL ? error->message : NULL);
  gtk_widget_hide (self->advice);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "live.record", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "live.snapshot", FALSE);
}

static void
on_record (GtkWidget *widget, const char *name, GVariant *preset)
{
  g_autoptr (EmberRecipe) recipe = ember_recipe_new ();

  recipe->preset = ember_preset_find (g_variant_get_string (preset, NULL));
  ember_recipe_set_process (recipe, ember_watch_get_process (EMBER_LIVE_PAGE (widget)->watch));
  ember_record_bar_start (ember_record_bar_find (widget), recipe, NULL);
}

static void
on_snapshot (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_record_bar_confirm_snapshot (ember_record_bar_find (widget),
                                     ember_watch_get_process (EMBER_LIVE_PAGE (widget)->watch));
}

static void
on_save (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autofree char *file_name = ember_name_capture (
      ember_watch_get_process (EMBER_LIVE_PAGE (widget)->watch)->name, "-counters.nettrace");

  ember_choose_destination (widget, "live.save-to", "", file_name, EMBER_PRIVACY_NOT_ASKED);
}

static void
on_save_to (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GFile) destination = ember_destination_parse (parameter, NULL, NULL);
  g_autofree char *file_name = g_file_get_basename (destination);
  g_autoptr (GBytes) content = ember_watch_export (EMBER_LIVE_PAGE (widget)->watch, file_name);

  ember_save_bytes (widget, destination, content);
}

void
ember_live_page_open (EmberWindow *window, EmberProcess *process)
{
  EmberLivePage *self = g_object_new (EMBER_TYPE_LIVE_PAGE, NULL);
  g_autofree char *title = g_strdup_printf (_ ("%s (live)"), process->name);

  gtk_label_set_text (self->status, _ ("Waiting for the first reading…"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "live.save", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "live.snapshot",
                                 process->obstacle == EMBER_OBSTACLE_NONE);
  self->watch = ember_watch_start (process, 1);
  g_signal_connect_swapped (self->watch, "read", G_CALLBACK (on_read), self);
  g_signal_connect_swapped (self->watch, "ended", G_CALLBACK (on_ended), self);
  ember_window_add_page (window, GTK_WIDGET (self), title);
}

/* A closed tab may be kept for a while, and the process should not pay for that. */
static void
ember_live_page_unroot (GtkWidget *widget)
{
  EmberLivePage *self = EMBER_LIVE_PAGE (widget);

  g_signal_handlers_disconnect_by_data (self->watch, self);
  ember_watch_stop (self->watch);
  GTK_WIDGET_CLASS (ember_live_page_parent_class)->unroot (widget);
}

static void
ember_live_page_finalize (GObject *object)
{
  g_clear_object (&EMBER_LIVE_PAGE (object)->watch);
  G_OBJECT_CLASS (ember_live_page_parent_class)->finalize (object);
}

static void
ember_live_page_class_init (EmberLivePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_live_page_finalize;
  widget_class->unroot = ember_live_page_unroot;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-live-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, status);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, caveat);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, advice);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, finding);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, advice_button);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, charts);
  gtk_widget_class_bind_template_child (widget_class, EmberLivePage, missing);
  gtk_widget_class_install_action (widget_class, "live.record", "s", on_record);
  gtk_widget_class_install_action (widget_class, "live.snapshot", NULL, on_snapshot);
  gtk_widget_class_install_action (widget_class, "live.save", NULL, on_save);
  gtk_widget_class_install_action (widget_class, "live.save-to", "(ssb)", on_save_to);
}

static void
ember_live_page_init (EmberLivePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_conceal_while_unmapped (GTK_WIDGET (self));
}
