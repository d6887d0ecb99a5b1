#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
umask 022
source=/autograder/source
home=/opt/textcat

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update -qq
    apt-get install -y -qq python3-pip
fi
# Gradescope's harness needs the system's Python as it is, so everything goes under /opt.
python3 -m pip install --quiet --upgrade --target "$home/uv" uv
export UV_PYTHON_INSTALL_DIR="$home/python" UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
# uv fetches a newer Python unless it finds one. One in root's home would be closed to students.
PATH=/usr/local/bin:/usr/bin:/bin "$home/uv/bin/uv" venv --quiet --allow-existing \
    --python ">=3.11,<3.15" "$home/env"
"$home/uv/bin/uv" pip install --quiet --python "$home/env" -r "$source/requirements.txt"

mkdir -p "$home/package"
cp -r "$source/textcat_exercises" "$home/package"
"$home/env/bin/python" -m compileall -q "$home/package"
chmod -R a+rX,go-w "$home"
id textcat-student >/dev/null 2>&1 || useradd --system --no-create-home textcat-student
