#pragma once

#include <glib.h>

/* A C, C++ or Rust function's name, in the parts that views choose among. */
typedef struct
{
  char *name;        /* std::vector<Row, std::allocator<Row> >::push_back */
  char *signature;   /* (Row const&) */
  char *name_space;  /* std */
  char *type;        /* vector<…> */
  char *label;       /* vector<…>::push_back */
  char *short_label; /* push_back */
} EmberNativeName;

/* @symbol is valid UTF-8, mangled or not. A name that fits no known pattern stays as it is. */
EmberNativeName ember_native_name_parse (const char *symbol);
void ember_native_name_clear (EmberNativeName *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberNativeName, ember_native_name_clear)
