#include "ember-record-menu.h"

#include <glib/gi18n.h>

#include "ember-process-picker.h"
#include "ember-record-bar.h"
#include "ember-record-dialog.h"
#include "recording/ember-host.h"

#define MENU_LIMIT 8

struct _EmberRecordMenu
{
  AdwBin parent_instance;
  GtkMenuButton *button;
  GMenu *processes;
  GSimpleActionGroup *actions;
  EmberWorker *lister;
  EmberWorker *finder;
};

G_DEFINE_FINAL_TYPE (EmberRecordMenu, ember_record_menu, ADW_TYPE_BIN)

static void
add_item (EmberRecordMenu *self, const EmberProcess *process)
{
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (GMenuItem) item = NULL;

  g_string_printf (label, "%s (%d)", process->name, process->pid);
  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, "record.start", "i", process->pid);
  g_menu_append_item (self->processes, item);
}

static void
on_listed (gpointer owner, gpointer result, const GError *error)
{
  EmberRecordMenu *self = owner;
  g_autoptr (GPtrArray) processes = result;

  g_menu_remove_all (self->processes);
  for (guint i = 0; i < MIN (processes->len, MENU_LIMIT); i++)
    add_item (self, processes->pdata[i]);
  if (processes->len == 0)
    g_menu_append (self->processes, _ ("No .NET Process Is Running"), "record.none");
}

static void
on_opening (GtkMenuButton *button, gpointer self)
{
  g_autofree char *obstacle = ember_host_dup_obstacle ();

  g_menu_remove_all (EMBER_RECORD_MENU (self)->processes);
  if (obstacle != NULL)
    g_menu_append (EMBER_RECORD_MENU (self)->processes, _ ("The Sandbox Hides Your Processes…"),
                   "record.attach");
  else
    ember_worker_submit (EMBER_RECORD_MENU (self)->lister, g_new0 (EmberListFlags, 1));
}

/* A recipe whose process is still to be found: by its pid, or else as the successor of the one it has. */
typedef struct
{
  EmberRecipe *recipe;
  int pid;
} Order;

static void
order_free (Order *order)
{
  ember_recipe_free (order->recipe);
  g_free (order);
}

static Order *
order_new (EmberRecipe *recipe, int pid)
{
  return g_memdup2 (&(Order){ recipe, pid }, sizeof (Order));
}

static EmberProcess *
find_successor (const EmberProcess *former, GError **error)
{
  g_autoptr (GPtrArray) processes = ember_host_list_processes (EMBER_LIST_NATIVE);
  EmberProcess *found = ember_find_successor (processes, former->name, former->program, former->command);

  if (found == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("%s is not running. Start it, and try again."),
                 former->name);
  return found != NULL ? ember_process_ref (found) : NULL;
}

static gpointer
find_process (gpointer request, GCancellable *cancellable, GError **error)
{
  const Order *order = request;
  g_autoptr (EmberProcess) process = order->pid != 0 ? ember_host_find_process (order->pid, error)
                                                     : find_successor (order->recipe->process, error);

  if (process == NULL)
    return NULL;
  ember_recipe_set_process (order->recipe, process);
  return order_new (ember_recipe_copy (order->recipe), order->pid);
}

static void
on_found (gpointer self, gpointer result, const GError *error)
{
  EmberRecordBar *bar = ember_record_bar_find (self);
  Order *order = result;

  if (order == NULL)
    {
      ember_show_problem (self, _ ("Could Not Record"), error->message);
      return;
    }
  ember_record_bar_start (bar, order->recipe, order->pid == 0 ? ember_record_bar_get_last_file (bar) : NULL);
  order_free (order);
}

static void
on_start (GSimpleAction *action, GVariant *pid, gpointer self)
{
  if (g_variant_get_int32 (pid) > 0)
    ember_worker_submit (EMBER_RECORD_MENU (self)->finder,
                         order_new (ember_recipe_new (), g_variant_get_int32 (pid)));
}

static void
on_again (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  EmberRecordBar *bar = ember_record_bar_find (self);
  const EmberRecipe *recipe = ember_record_bar_get_last_recipe (bar);

  if (recipe->process != NULL)
    ember_worker_submit (EMBER_RECORD_MENU (self)->finder, order_new (ember_recipe_copy (recipe), 0));
  else
    ember_record_bar_start (bar, recipe, ember_record_bar_get_last_file (bar));
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_record_bar_stop (ember_record_bar_find (self));
}

static void
explain_sandbox (EmberRecordMenu *self, const char *obstacle)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                                              _ ("Recording Needs a Permission"), NULL);

  adw_message_dialog_set_extra_child (
      ADW_MESSAGE_DIALOG (dialog),
      g_object_new (GTK_TYPE_LABEL, "label", obstacle, "wrap", TRUE, "selectable", TRUE, NULL));
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "close");
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
on_dialog (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *obstacle = ember_host_dup_obstacle ();

  if (obstacle != NULL)
    explain_sandbox (self, obstacle);
  else
    ember_record_dialog_present (self, g_str_equal (g_action_get_name (G_ACTION (action)), "launch"));
}

static void
set_enabled (EmberRecordMenu *self, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name)), is_enabled);
}

static void
follow_bar (EmberRecordMenu *self, EmberRecordBar *bar)
{
  gboolean is_active = ember_record_bar_is_active (bar);

  set_enabled (self, "start", !is_active);
  set_enabled (self, "stop", is_active);
  set_enabled (self, "again", !is_active && ember_record_bar_get_last_recipe (bar) != NULL);
}

void
ember_record_menu_install_actions (EmberRecordMenu *self)
{
  static const GActionEntry entries[] = { { "start", on_start, "i" },
                                          { "again", on_again },
                                          { "stop", on_stop },
                                          { "attach", on_dialog },
                                          { "launch", on_dialog } };

  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), "record",
                                  G_ACTION_GROUP (self->actions));
  g_signal_connect_object (ember_record_bar_find (self), "changed", G_CALLBACK (follow_bar), self,
                           G_CONNECT_SWAPPED);
  follow_bar (self, ember_record_bar_find (self));
}

static void
ember_record_menu_dispose (GObject *object)
{
  EmberRecordMenu *self = EMBER_RECORD_MENU (object);

  g_clear_pointer (&self->lister, ember_worker_dismiss);
  g_clear_pointer (&self->finder, ember_worker_dismiss);
  g_clear_object (&self->actions);
  G_OBJECT_CLASS (ember_record_menu_parent_class)->dispose (object);
}

static void
ember_record_menu_class_init (EmberRecordMenuClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_record_menu_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-record-menu.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberRecordMenu, button);
  gtk_widget_class_bind_template_child (widget_class, EmberRecordMenu, processes);
}

static void
ember_record_menu_init (EmberRecordMenu *self)
{
  static const EmberWork listing = { ember_list_processes_work, on_listed, g_free,
                                     (GDestroyNotify) g_ptr_array_unref };
  static const EmberWork finding = { find_process, on_found, (GDestroyNotify) order_free,
                                     (GDestroyNotify) order_free };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->actions = g_simple_action_group_new ();
  self->lister = ember_worker_new (&listing, self);
  self->finder = ember_worker_new (&finding, self);
  gtk_menu_button_set_create_popup_func (self->button, on_opening, self, NULL);
}
