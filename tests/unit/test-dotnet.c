#include "dotnet/dotnet-ownership.h"
#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"

static void
assert_label (const char *type, const char *method, const char *signature, const char *expected)
{
  g_auto (EmberDotnetName) name = ember_dotnet_name_parse (type, method, signature);

  g_assert_cmpstr (name.label, ==, expected);
}

static void
test_parts_of_a_name (void)
{
  g_auto (EmberDotnetName) name =
      ember_dotnet_name_parse ("Contoso.Shop.Orders.Validator+Rule", "Check", "bool  ()");

  g_assert_cmpstr (name.name_space, ==, "Contoso.Shop.Orders");
  g_assert_cmpstr (name.type, ==, "Validator.Rule");
  g_assert_cmpstr (name.label, ==, "Validator.Rule.Check");
  g_assert_cmpstr (name.short_label, ==, "Check");
}

static void
test_state_machines (void)
{
  assert_label ("OrderService+<SearchAsync>d__3", "MoveNext", "void  ()", "OrderService.SearchAsync (async)");
  assert_label ("Shop.Catalog+<Items>d__7", "MoveNext", "bool  ()", "Catalog.Items (iterator)");
  assert_label ("Shop.Catalog+<Items>d__7", "System.IDisposable.Dispose", "void  ()",
                "Catalog.Items (Dispose)");
  assert_label ("Shop.Store+<Load>d__2`1[System.__Canon]", "MoveNext", "void  ()", "Store.Load (async)");
  assert_label ("Program+<<Main>$>d__0", "MoveNext", "void  ()", "Program.Main (async)");
}

static void
test_lambdas_and_local_functions (void)
{
  assert_label ("OrderService+<>c", "<SearchAsync>b__3_0", "bool  (int32)",
                "OrderService.SearchAsync (lambda 0)");
  assert_label ("Shop.Cart+<>c__DisplayClass4_0", "<Total>b__12", "", "Cart.Total (lambda 12)");
  assert_label ("Shop.Cart+<>c+<<Total>b__4_1>d", "MoveNext", "void  ()", "Cart.Total (lambda 1, async)");
  assert_label ("Shop.Cart+<>c", "<.ctor>b__0_0", "", "new Cart (lambda 0)");
  assert_label ("Planner", "<Run>g__Visit|2_0", "void  ()", "Planner.Run.Visit");
  assert_label ("Planner+<<Run>g__Visit|2_0>d", "MoveNext", "void  ()", "Planner.Run.Visit (async)");
}

static void
test_generics (void)
{
  assert_label ("System.Collections.Generic.List`1[System.__Canon]", "AddWithResize", "void  (!0)",
                "List<T>.AddWithResize");
  assert_label ("System.Collections.Generic.Dictionary`2+Enumerator[System.Int32,System.__Canon]", "MoveNext",
                "bool  ()", "Dictionary<int, T>.Enumerator.MoveNext");
}

static void
test_special_methods (void)
{
  assert_label ("System.Text.RegularExpressions.Regex", ".ctor", "void  (class System.String)", "new Regex");
  assert_label ("Shop.Cart", ".cctor", "", "Cart.static init");
  assert_label ("Shop.Cart", "set_Capacity", "", "Cart.Capacity (set)");
  assert_label ("", "set_Capacity", "", "Capacity (set)");
  assert_label ("Shop.Cart", "get_", "", "Cart.get_");
}

static void
test_explicit_interface_methods (void)
{
  assert_label ("Shop.Cart", "System.IDisposable.Dispose", "", "Cart.Dispose");
  assert_label ("Shop.Cart", "System.Collections.Generic.IEnumerator<Shop.Item>.get_Current", "",
                "Cart.Current (get)");
  assert_label ("Shop.Cart+<Shop-IStore-SaveAsync>d__1", "MoveNext", "void  ()", "Cart.SaveAsync (async)");
}

static void
assert_type_label (const char *type, const char *expected)
{
  g_autofree char *label = ember_dotnet_type_label (type);

  g_assert_cmpstr (label, ==, expected);
}

static void
test_type_labels (void)
{
  assert_type_label ("System.String", "string");
  assert_type_label ("System.Int32[,]", "int[,]");
  assert_type_label ("System.StringComparer", "StringComparer");
  assert_type_label ("System.Collections.Generic.List`1[System.String][]", "List<string>[]");
  assert_type_label ("System.Func`2[Shop.Order,System.Threading.Tasks.Task`1[System.Byte[]]]",
                     "Func<Order, Task<byte[]>>");
  assert_type_label ("Entry[System.String,System.Int32][]", "Entry<string, int>[]");
  assert_type_label ("<SearchAsync>d__3", "SearchAsync (async)");
  assert_type_label ("A`1[B`1[C`1[D`1[E]]]]", "A<B<C<…>>>");
}

static void
assert_gives_text (const char *type, const char *method)
{
  g_auto (EmberDotnetName) name = ember_dotnet_name_parse (type, method, "");
  g_autofree char *label = ember_dotnet_type_label (type);

  g_assert_true (g_utf8_validate (name.name_space, -1, NULL));
  g_assert_true (g_utf8_validate (name.type, -1, NULL));
  g_assert_true (g_utf8_validate (name.label, -1, NULL));
  g_assert_true (g_utf8_validate (name.short_label, -1, NULL));
  g_assert_true (g_utf8_validate (label, -1, NULL));
}

static char *
scramble (GRand *random)
{
  static const char *const pieces[] = { "<", ">",   "[",   "]",   "+",   ".", ",", "`",    "`2",   "|",
                                        "-", "<>c", "d__", "b__", "g__", "A", "é", "get_", ".ctor" };
  GString *text = g_string_new (NULL);

  for (int i = g_rand_int_range (random, 0, 10); i > 0; i--)
    g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
  return g_string_free (text, FALSE);
}

static void
test_odd_names_give_text (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  assert_label ("", "", "", "");
  assert_label ("Shop.Cart", "<Unclosed", "", "Cart.<Unclosed");
  for (guint i = 0; i < 5000; i++)
    {
      g_autofree char *type = scramble (random);
      g_autofree char *method = scramble (random);

      assert_gives_text (type, method);
    }
}

static void
test_deeply_nested_names_give_text (void)
{
  g_autoptr (GString) type = g_string_new (NULL);
  g_autofree char *opening = g_strnfill (50000, '<');
  g_autofree char *closing = g_strnfill (50000, '>');
  g_autofree char *method = g_strconcat (opening, "A", closing, NULL);

  for (guint i = 0; i < 20000; i++)
    g_string_append (type, "A`1[");
  assert_gives_text (type->str, method);
}

static void
test_ownership (void)
{
  static const struct
  {
    const char *method;
    const char *module;
    EmberOwner owner;
  } cases[] = {
    { "Program.Main", "shop.web", EMBER_OWNER_MINE },
    { "Shop.Core.Cart.Add", "Shop.Core", EMBER_OWNER_MINE },
    { "System.Linq.Extras.Sum", "Shop.Web", EMBER_OWNER_MINE },
    { "Shopify.Client.Get", "Shopify", EMBER_OWNER_LIBRARY },
    { "Systematic.Rule.Run", "Systematic", EMBER_OWNER_LIBRARY },
    { "Microsoft.EntityFrameworkCore.DbContext.SaveChanges", "Microsoft.EntityFrameworkCore",
      EMBER_OWNER_LIBRARY },
    { "System.String.Concat", "System.Private.CoreLib", EMBER_OWNER_FRAMEWORK },
    { "Microsoft.AspNetCore.Routing.Matcher.Match", "Microsoft.AspNetCore.Routing", EMBER_OWNER_FRAMEWORK },
    { "System.GC.Collect", "System.Private.CoreLib", EMBER_OWNER_RUNTIME },
    { "dynamicClass.IL_STUB_PInvoke", "Shop.Web", EMBER_OWNER_RUNTIME },
    { "Interop+Sys.Read", "System.Private.CoreLib", EMBER_OWNER_NATIVE },
    { "System.String.Concat", "", EMBER_OWNER_FRAMEWORK },
    { "Dapper.SqlMapper.Query", "", EMBER_OWNER_MINE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s in \"%s\"", cases[i].method, cases[i].module);
      g_assert_cmpint (dotnet_owner_of_method (cases[i].method, cases[i].module, "Shop.Web"), ==,
                       cases[i].owner);
    }
}

static void
assert_name (char *(*parse) (const char *), const char *text, const char *expected)
{
  g_autofree char *name = parse (text);

  g_assert_cmpstr (name, ==, expected);
}

static void
test_module_names (void)
{
  assert_name (dotnet_module_name, "/srv/Shop.Web.dll", "Shop.Web");
  assert_name (dotnet_module_name, "C:\\app\\Shop.ni.DLL", "Shop");
  assert_name (dotnet_module_name, "Shop.Web", "Shop.Web");
}

static void
test_program_names (void)
{
  assert_name (dotnet_program_name, "/usr/bin/dotnet /srv/Shop.Web.dll --port 80", "Shop.Web");
  assert_name (dotnet_program_name, "/srv/shop --port 80", "shop");
  assert_name (dotnet_program_name, "\"C:\\Program Files\\Shop.exe\" /quiet", "Shop");
  assert_name (dotnet_program_name, "\"C:\\Program Files\\My Shop.exe\" /quiet", "My Shop");
}

static void
test_traits_of_types (void)
{
  g_assert_cmpint (dotnet_trait_of_type ("<>c__DisplayClass4_0"), ==, EMBER_TRAIT_CLOSURE);
  g_assert_cmpint (dotnet_trait_of_type ("System.Func`1[System.Int32]"), ==, EMBER_TRAIT_DELEGATE);
  g_assert_cmpint (dotnet_trait_of_type ("System.Func`1[System.Int32][]"), ==, EMBER_TRAIT_NONE);
  g_assert_cmpint (dotnet_trait_of_type ("<SearchAsync>d__3"), ==, EMBER_TRAIT_STATE_MACHINE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/dotnet/parts-of-a-name", test_parts_of_a_name);
  g_test_add_func ("/dotnet/state-machines", test_state_machines);
  g_test_add_func ("/dotnet/lambdas-and-local-functions", test_lambdas_and_local_functions);
  g_test_add_func ("/dotnet/generics", test_generics);
  g_test_add_func ("/dotnet/special-methods", test_special_methods);
  g_test_add_func ("/dotnet/explicit-interface-methods", test_explicit_interface_methods);
  g_test_add_func ("/dotnet/type-labels", test_type_labels);
  g_test_add_func ("/dotnet/odd-names-give-text", test_odd_names_give_text);
  g_test_add_func ("/dotnet/deeply-nested-names-give-text", test_deeply_nested_names_give_text);
  g_test_add_func ("/dotnet/ownership", test_ownership);
  g_test_add_func ("/dotnet/module-names", test_module_names);
  g_test_add_func ("/dotnet/program-names", test_program_names);
  g_test_add_func ("/dotnet/traits-of-types", test_traits_of_types);
  return g_test_run ();
}
