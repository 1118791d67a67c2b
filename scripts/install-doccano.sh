#!/usr/bin/env bash
# Installs doccano and doccano-client for the tests, each in an environment of its own: neither fits beside spaCy.
set -euo pipefail
folder=${DOCCANO_ENVIRONMENTS:-$(dirname "$0")/../.venv-doccano}

install() {
  local environment=$folder/$1
  shift
  [ -x "$environment/bin/python" ] || python3 -m venv "$environment"
  if command -v uv >/dev/null; then
    uv pip install --quiet --python "$environment/bin/python" "$@"
  else
    "$environment/bin/pip" install --quiet "$@"
  fi
}

# doccano fails to start with a later release of any of the three.
install server doccano==1.8.4 'marshmallow<4' 'numpy<2' 'setuptools<81'
install client doccano-client==1.2.8 'urllib3<2'
