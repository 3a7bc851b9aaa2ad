#include "ember-record-dialog.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-live-page.h"
#include "ember-process-picker.h"
#include "ember-record-bar.h"
#include "ember-window.h"

#define MEGABYTE 1e6

struct _EmberRecordDialog
{
  AdwWindow parent_instance;
  GtkWidget *other_buttons;
  GtkStack *stack;
  GtkEditable *search;
  EmberProcessPicker *picker;
  GtkEditable *command;
  GtkEditable *folder;
  GtkDropDown *preset;
  GtkStringList *preset_titles;
  GtkLabel *preset_text;
  GtkSpinButton *duration;
  GtkEditable *label;
  GtkEditable *trigger;
  GtkSpinButton *max_size;
  GtkDropDown *sampling;
  GtkEditable *providers;
  GtkLabel *problem;
  gboolean launches;
};

G_DEFINE_FINAL_TYPE (EmberRecordDialog, ember_record_dialog, ADW_TYPE_WINDOW)

/* Returns: (transfer full) (nullable) */
static char *
dup_text (GtkEditable *entry)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  return text[0] != '\0' ? g_steal_pointer (&text) : NULL;
}

static void
update_buttons (EmberRecordDialog *self)
{
  const EmberProcess *process;
  gboolean has_runtime;
  gboolean is_ours;

  if (self->picker == NULL)
    return;
  process = ember_process_picker_get_chosen (self->picker);
  has_runtime = process != NULL && process->obstacle == EMBER_OBSTACLE_NONE;
  is_ours = has_runtime || (process != NULL && ember_process_can_be_sampled (process));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.record",
                                 self->launches ? gtk_editable_get_text (self->command)[0] != '\0' : is_ours);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.watch", is_ours && !process->is_on_host);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "dialog.snapshot", has_runtime);
}

static void
on_search_changed (EmberRecordDialog *self)
{
  ember_process_picker_search (self->picker, gtk_editable_get_text (self->search));
}

static void
on_activated (EmberRecordDialog *self)
{
  gtk_widget_activate_default (GTK_WIDGET (self));
}

static void
show_preset (EmberRecordDialog *self)
{
  const EmberPreset *preset = &ember_presets[gtk_drop_down_get_selected (self->preset)];
  g_autofree char *text = g_strjoin ("\n", _ (preset->question), _ (preset->overhead), NULL);

  gtk_label_set_text (self->preset_text, text);
}

static EmberRecipe *
read_recipe (EmberRecordDialog *self, GError **error)
{
  g_autoptr (EmberRecipe) recipe = ember_recipe_new ();

  gtk_spin_button_update (self->duration);
  gtk_spin_button_update (self->max_size);
  recipe->preset = &ember_presets[gtk_drop_down_get_selected (self->preset)];
  recipe->sampling = gtk_drop_down_get_selected (self->sampling);
  recipe->duration = gtk_spin_button_get_value_as_int (self->duration) * G_TIME_SPAN_SECOND;
  recipe->max_size = (guint64) (gtk_spin_button_get_value (self->max_size) * MEGABYTE);
  recipe->label = dup_text (self->label);
  recipe->trigger = dup_text (self->trigger);
  recipe->providers = dup_text (self->providers);
  recipe->folder = dup_text (self->folder);
  if (!self->launches)
    ember_recipe_set_process (recipe, ember_process_picker_get_chosen (self->picker));
  else if (!g_shell_parse_argv (gtk_editable_get_text (self->command), NULL, &recipe->command, error))
    return NULL;
  return ember_recipe_check (recipe, error) ? g_steal_pointer (&recipe) : NULL;
}

static void
on_record (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberRecipe) recipe = read_recipe (self, &error);

  if (recipe == NULL)
    {
      gtk_label_set_text (self->problem, error->message);
      gtk_widget_show (GTK_WIDGET (self->problem));
      return;
    }
  ember_record_bar_start (ember_record_bar_find (self), recipe, NULL);
  gtk_window_close (GTK_WINDOW (self));
}

static void
on_inspect (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (EmberProcess) process =
      ember_process_ref (ember_process_picker_get_chosen (EMBER_RECORD_DIALOG (widget)->picker));
  EmberWindow *window = ember_window_find (widget);

  gtk_window_close (GTK_WINDOW (widget));
  if (g_str_equal (name, "dialog.watch"))
    ember_live_page_open (window, process);
  else
    ember_record_bar_confirm_snapshot (ember_record_bar_find (window), process);
}

/* The settings of the last recording are the likeliest for the next. */
static void
show_recipe (EmberRecordDialog *self, const EmberRecipe *last)
{
  g_autoptr (EmberRecipe) recipe =
      last != NULL && !last->is_snapshot ? ember_recipe_copy (last) : ember_recipe_new ();

  for (const EmberPreset *preset = ember_presets; preset->id != NULL; preset++)
    gtk_string_list_append (self->preset_titles, _ (preset->title));
  gtk_drop_down_set_selected (self->preset, recipe->preset - ember_presets);
  gtk_drop_down_set_selected (self->sampling, recipe->sampling);
  gtk_spin_button_set_value (self->duration, (double) recipe->duration / G_USEC_PER_SEC);
  gtk_spin_button_set_value (self->max_size, (double) recipe->max_size / MEGABYTE);
  show_preset (self);
}

void
ember_record_dialog_present (GtkWidget *widget, gboolean launches)
{
  EmberRecordDialog *self =
      g_object_new (EMBER_TYPE_RECORD_DIALOG, "transient-for", ember_window_find (widget), "title",
                    launches ? _ ("Launch Program") : _ ("Attach to Process"), NULL);

  self->launches = launches;
  show_recipe (self, ember_record_bar_get_last_recipe (ember_record_bar_find (widget)));
  gtk_stack_set_visible_child_name (self->stack, launches ? "launch" : "attach");
  ember_stack_conceal_hidden_pages (self->stack);
  gtk_widget_set_visible (self->other_buttons, !launches);
  update_buttons (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (launches ? self->command : self->search));
}

static void
ember_record_dialog_dispose (GObject *object)
{
  /* Its list says that the choice has changed as it is taken apart. */
  EMBER_RECORD_DIALOG (object)->picker = NULL;
  G_OBJECT_CLASS (ember_record_dialog_parent_class)->dispose (object);
}

static void
ember_record_dialog_class_init (EmberRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_record_dialog_dispose;
  g_type_ensure (EMBER_TYPE_PROCESS_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, other_buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, search);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, picker);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, preset);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, preset_titles);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, preset_text);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, duration);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, label);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, trigger);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, max_size);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, sampling);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, providers);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, update_buttons);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, show_preset);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_install_action (widget_class, "dialog.record", NULL, on_record);
  gtk_widget_class_install_action (widget_class, "dialog.watch", NULL, on_inspect);
  gtk_widget_class_install_action (widget_class, "dialog.snapshot", NULL, on_inspect);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_record_dialog_init (EmberRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
