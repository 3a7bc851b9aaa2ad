#include "ember-preferences.h"

#include <glib/gi18n.h>

#include "ember-cache.h"
#include "ember-installation.h"

struct _EmberPreferences
{
  AdwPreferencesWindow parent_instance;
  AdwComboRow *style;
  AdwActionRow *cache;
  EmberWorker *measurer;
};

G_DEFINE_FINAL_TYPE (EmberPreferences, ember_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static gpointer
describe_cache (gpointer clears, GCancellable *cancellable, GError **error)
{
  EmberCacheUse use = ember_cache_measure (*(gboolean *) clears);
  g_autofree char *size = g_format_size (use.bytes);
  g_autofree char *cap = g_format_size (EMBER_CACHE_CAP);

  return g_strdup_printf (
      ngettext ("%u trace, %s of at most %s", "%u traces, %s of at most %s", use.n_indexes), use.n_indexes,
      size, cap);
}

static void
show_cache (gpointer self, gpointer text, const GError *error)
{
  adw_action_row_set_subtitle (EMBER_PREFERENCES (self)->cache, text);
  g_free (text);
}

static void
on_clear (EmberPreferences *self)
{
  ember_worker_submit (self->measurer, g_memdup2 (&(gboolean){ TRUE }, sizeof (gboolean)));
}

static void
on_style_chosen (EmberPreferences *self)
{
  if (self->measurer != NULL)
    g_settings_set_enum (ember_get_settings (), "style", (int) adw_combo_row_get_selected (self->style));
}

static void
ember_preferences_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_PREFERENCES (object)->measurer, ember_worker_dismiss);
  G_OBJECT_CLASS (ember_preferences_parent_class)->dispose (object);
}

static void
ember_preferences_class_init (EmberPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_preferences_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-preferences.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberPreferences, style);
  gtk_widget_class_bind_template_child (widget_class, EmberPreferences, cache);
  gtk_widget_class_bind_template_callback (widget_class, on_clear);
  gtk_widget_class_bind_template_callback (widget_class, on_style_chosen);
}

static void
ember_preferences_init (EmberPreferences *self)
{
  static const EmberWork measuring = { describe_cache, show_cache, g_free, g_free };

  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_selected (self->style, g_settings_get_enum (ember_get_settings (), "style"));
  self->measurer = ember_worker_new (&measuring, self);
  ember_worker_submit (self->measurer, g_new0 (gboolean, 1));
}
