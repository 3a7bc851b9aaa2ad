#include "ember-process-picker.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"
#include "recording/ember-host.h"

#define REFRESH_SECONDS 2

struct _EmberProcessPicker
{
  AdwBin parent_instance;
  GtkListBox *list;
  EmberWorker *lister;
  guint timer;
  gboolean is_brief;
  char *search;
};

static guint changed_signal;
static guint activated_signal;

G_DEFINE_FINAL_TYPE (EmberProcessPicker, ember_process_picker, ADW_TYPE_BIN)

/* Returns: (nullable): NULL once it has exited. */
static EmberProcess *
process_of (gpointer row)
{
  return row != NULL ? g_object_get_data (row, "process") : NULL;
}

static char *
describe_load (const EmberProcess *process)
{
  g_autofree char *cpu = isnan (process->cpu) ? g_strdup ("–") : ember_format_share (process->cpu);
  g_autofree char *memory = g_format_size (MAX (process->resident_bytes, 0));
  g_autofree char *age = ember_process_format_age (process);

  /* Translators: a share of one core, a size, and how long a process has run. */
  return g_strdup_printf (_ ("CPU %s · %s · up %s"), cpu, memory, age);
}

static char *
describe_process (const EmberProcess *process, gboolean is_brief)
{
  g_autofree char *obstacle =
      process->obstacle != EMBER_OBSTACLE_NOT_DOTNET ? ember_process_dup_obstacle (process) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("PID %d"), process->pid);
  g_string_append_printf (text, " · %s", process->runtime != NULL ? process->runtime : _ ("native"));
  if (process->container != NULL)
    g_string_append_printf (text, " · %s", process->container);
  if (!is_brief && process->command != NULL)
    g_string_append_printf (text, " · %s", process->command);
  if (obstacle != NULL)
    g_string_prepend (g_string_prepend_c (text, '\n'), obstacle);
  return g_markup_escape_text (text->str, -1);
}

static void
show_process (EmberProcessPicker *self, AdwActionRow *row, EmberProcess *process)
{
  g_autofree char *title = g_markup_escape_text (process->name, -1);
  g_autofree char *subtitle = describe_process (process, self->is_brief);
  g_autofree char *load = describe_load (process);

  g_object_set_data_full (G_OBJECT (row), "process", ember_process_ref (process),
                          (GDestroyNotify) ember_process_unref);
  g_object_set (row, "title", title, "subtitle", subtitle, "subtitle-lines",
                strchr (subtitle, '\n') != NULL ? 0 : 1, NULL);
  gtk_label_set_text (g_object_get_data (G_OBJECT (row), "load"), load);
}

static void
add_row (EmberProcessPicker *self, EmberProcess *process)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title-lines", 1, "activatable", TRUE, NULL);
  GtkWidget *load = g_object_new (GTK_TYPE_LABEL, "css-classes",
                                  (const char *[]){ "caption", "numeric", "dim-label", NULL }, NULL);

  g_object_set_data (G_OBJECT (row), "load", load);
  adw_action_row_add_suffix (row, load);
  if (self->is_brief)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "label", _ ("Record"), "valign", GTK_ALIGN_CENTER, "action-target",
                        g_variant_new_int32 (process->pid), "action-name", "record.start", NULL);

      adw_action_row_add_suffix (row, button);
      adw_action_row_set_activatable_widget (row, button);
    }
  show_process (self, row, process);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
}

static gboolean
is_same_process (gconstpointer a, gconstpointer b)
{
  const EmberProcess *one = a;
  const EmberProcess *other = b;

  return other != NULL && one->pid == other->pid && one->start_ticks == other->start_ticks;
}

/* Takes out of @processes those that have a row. One that has exited keeps its place while the pointer is
 * near. */
static void
update_rows (EmberProcessPicker *self, GPtrArray *processes)
{
  gboolean is_hovered = (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_PRELIGHT) != 0;
  GtkListBoxRow *row;
  guint found;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    if (g_ptr_array_find_with_equal_func (processes, process_of (row), is_same_process, &found))
      {
        show_process (self, ADW_ACTION_ROW (row), processes->pdata[found]);
        g_ptr_array_remove_index (processes, found);
      }
    else if (is_hovered)
      {
        g_object_set_data (G_OBJECT (row), "process", NULL);
        g_object_set (row, "subtitle", _ ("It has exited."), "sensitive", FALSE, NULL);
      }
    else
      {
        gtk_list_box_remove (self->list, GTK_WIDGET (row));
        i--;
      }
}

static gboolean
is_shown (GtkListBoxRow *row, gpointer user_data)
{
  EmberProcessPicker *self = user_data;

  return self->search == NULL ||
         (process_of (row) != NULL && ember_process_matches (process_of (row), self->search));
}

static void
choose_first_shown (EmberProcessPicker *self)
{
  GtkListBoxRow *row;
  int i = 0;

  while ((row = gtk_list_box_get_row_at_index (self->list, i)) != NULL && !is_shown (row, self))
    i++;
  gtk_list_box_select_row (self->list, row);
}

static void
on_listed (gpointer owner, gpointer result, const GError *error)
{
  EmberProcessPicker *self = owner;
  g_autoptr (GPtrArray) processes = result;
  gboolean was_empty = gtk_list_box_get_row_at_index (self->list, 0) == NULL;

  update_rows (self, processes);
  for (guint i = 0; i < processes->len; i++)
    if (!self->is_brief || ((EmberProcess *) processes->pdata[i])->obstacle == EMBER_OBSTACLE_NONE)
      add_row (self, processes->pdata[i]);
  if (self->is_brief)
    gtk_widget_set_visible (GTK_WIDGET (self->list), gtk_list_box_get_row_at_index (self->list, 0) != NULL);
  else if (was_empty || (self->search != NULL && gtk_list_box_get_selected_row (self->list) == NULL))
    choose_first_shown (self);
  g_signal_emit (self, changed_signal, 0);
}

gpointer
ember_list_processes_work (gpointer flags, GCancellable *cancellable, GError **error)
{
  return ember_host_list_processes (*(EmberListFlags *) flags);
}

static gboolean
refresh (gpointer user_data)
{
  EmberProcessPicker *self = user_data;
  EmberListFlags flags = EMBER_LIST_MEASURE | (self->is_brief ? 0 : EMBER_LIST_NATIVE);

  ember_worker_submit (self->lister, g_memdup2 (&flags, sizeof flags));
  return G_SOURCE_CONTINUE;
}

void
ember_process_picker_search (EmberProcessPicker *self, const char *text)
{
  g_free (self->search);
  self->search = text[0] != '\0' ? g_strdup (text) : NULL;
  gtk_list_box_invalidate_filter (self->list);
  choose_first_shown (self);
}

EmberProcess *
ember_process_picker_get_chosen (EmberProcessPicker *self)
{
  return process_of (gtk_list_box_get_selected_row (self->list));
}

static void
on_row_selected (EmberProcessPicker *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_row_activated (EmberProcessPicker *self)
{
  g_signal_emit (self, activated_signal, 0);
}

static void
ember_process_picker_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_process_picker_parent_class)->map (widget);
  EMBER_PROCESS_PICKER (widget)->timer = g_timeout_add_seconds (REFRESH_SECONDS, refresh, widget);
  refresh (widget);
}

static void
ember_process_picker_unmap (GtkWidget *widget)
{
  g_clear_handle_id (&EMBER_PROCESS_PICKER (widget)->timer, g_source_remove);
  ember_worker_cancel (EMBER_PROCESS_PICKER (widget)->lister);
  GTK_WIDGET_CLASS (ember_process_picker_parent_class)->unmap (widget);
}

static void
ember_process_picker_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberProcessPicker *self = EMBER_PROCESS_PICKER (object);

  self->is_brief = g_value_get_boolean (value);
  g_object_set (self->list, "visible", !self->is_brief, "activate-on-single-click", self->is_brief,
                "selection-mode", self->is_brief ? GTK_SELECTION_NONE : GTK_SELECTION_SINGLE, NULL);
}

static void
ember_process_picker_finalize (GObject *object)
{
  ember_worker_dismiss (EMBER_PROCESS_PICKER (object)->lister);
  g_free (EMBER_PROCESS_PICKER (object)->search);
  G_OBJECT_CLASS (ember_process_picker_parent_class)->finalize (object);
}

static void
ember_process_picker_class_init (EmberProcessPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = ember_process_picker_set_property;
  G_OBJECT_CLASS (klass)->finalize = ember_process_picker_finalize;
  widget_class->map = ember_process_picker_map;
  widget_class->unmap = ember_process_picker_unmap;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_boolean ("brief", NULL, NULL, FALSE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  changed_signal = g_signal_new ("changed", EMBER_TYPE_PROCESS_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  activated_signal = g_signal_new ("activated", EMBER_TYPE_PROCESS_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-process-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberProcessPicker, list);
  gtk_widget_class_bind_template_callback (widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
ember_process_picker_init (EmberProcessPicker *self)
{
  static const EmberWork listing = { ember_list_processes_work, on_listed, g_free,
                                     (GDestroyNotify) g_ptr_array_unref };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->lister = ember_worker_new (&listing, self);
  gtk_list_box_set_filter_func (self->list, is_shown, self, NULL);
}
