# Sourced by the other scripts: the tools' versions, where they are kept, and how to tell that one is usable.
# Each version has its own folder, so that checkouts at different commits can share the cache.

cd "$(dirname "$0")/.." || exit

cache="${XDG_CACHE_HOME:-$HOME/.cache}/seawall"
wasm_target=wasm32-unknown-unknown

trunk_version=0.21.14
binaryen_version=132
conda_rust_version=1.96.0
localstripe_version=1.15.10
java_version=17
# graphile-worker needs a later Node.js than the rest.
peer_node_version=24
# The command and the library in the dashboard must be of exactly one version.
bindgen_version=$(sed -n '/^name = "wasm-bindgen"/{n;s/^version = "\([^"]*\)".*/\1/p;}' Cargo.lock)

trunk_home="$cache/trunk-$trunk_version"
binaryen_home="$cache/binaryen-$binaryen_version"
conda_rust_home="$cache/rust-$conda_rust_version"
bindgen_home="$cache/wasm-bindgen-$bindgen_version"
localstripe_home="$cache/localstripe-$localstripe_version"
java_home="$cache/java-$java_version"
firefox_home="$cache/firefox"
nginx_home="$cache/nginx"
peer_node_home="$cache/node-$peer_node_version"

PATH="$trunk_home/bin:$bindgen_home/bin:$binaryen_home/node_modules/.bin:$PATH"

has() { command -v "$1" >/dev/null; }
has_wasm_target() { [ -d "$(rustc --print target-libdir --target $wasm_target 2>/dev/null)" ]; }
has_trunk() { trunk --version 2>/dev/null | grep -qx "trunk $trunk_version"; }
has_bindgen() { wasm-bindgen --version 2>/dev/null | grep -qwF "$bindgen_version"; }
has_localstripe() { "$localstripe_home/bin/python" -c "import localstripe.server" 2>/dev/null; }
# Running a source file takes the compiler, which a bare runtime lacks.
has_java() { [ "$(java --list-modules 2>/dev/null | sed -n 's/^jdk.compiler@\([0-9]*\).*/\1/p')" -ge $java_version ] 2>/dev/null; }
# Releases before 121 refuse or damage what today's Rust emits.
has_wasm_opt() { [ "$(wasm-opt --version 2>/dev/null | cut -d' ' -f3)" -ge 121 ] 2>/dev/null; }

# conda-forge's Rust builds the dashboard only, and only where the user's own cannot.
use_wasm_rust() { has_wasm_target || PATH="$conda_rust_home/bin:$PATH"; }
use_java() { [ ! -d "$java_home" ] || PATH="$java_home/bin:$PATH"; }
use_nginx() { PATH="$PATH:/usr/sbin:$nginx_home/bin"; }

fail() {
    echo "error: $*" >&2
    exit 1
}
