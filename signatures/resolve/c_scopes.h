/* Finds what a C++ name stands for, through a release's using-directives and namespace aliases. */
#pragma once

#include "signatures/resolve/release_view.h"

/* False for a release that was read before these facts were collected. */
bool c_knows_usings(const ReleaseView *release);

/*
 * Appends the declared names that a name qualified from the global namespace finds, as "c10::Half"
 * for "at::Half". There may be several, each with overloads. A class's bases are not searched.
 */
void c_declared_names(const ReleaseView *release, Str written, StrVec *names);

/* Whether the class has a using-declaration for the member, or for its bases' constructors. */
bool c_class_uses(const ReleaseView *release, Str class, const char *member);

/* Appends the namespaces that `headers`, or those that they include, open at global scope. */
void c_opened_namespaces(const ReleaseView *release, StrList headers, StrVec *namespaces);
