#!/bin/sh
# Starts $CHROMIUM without the address bar's pop-ups, which load in a renderer of their own for every new window.
# Chromium reads only the last --disable-features, so these join Playwright's list and do not replace it.
for arg; do
  shift
  case $arg in --disable-features=*) arg=$arg,WebUIOmniboxPopup,WebUIOmniboxAimPopup ;; esac
  set -- "$@" "$arg"
done
exec "$CHROMIUM" "$@"
