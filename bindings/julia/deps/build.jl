# Puts the samedist library beside this file. It takes the first of: the file that SAMEDIST_LIBRARY
# names; a build of the checkout that holds this package; a build of the git repository that Pkg
# took it from; a library installed on the system.

using LibGit2: LibGit2
using Libdl: dlext, dlpath, find_library
using TOML: TOML

const NAME = "libsamedist.$dlext"

install(library::AbstractString) =
    cp(library, joinpath(@__DIR__, NAME); force=true, follow_symlinks=true)

function build(root::AbstractString)
    cargo = something(Sys.which("cargo"), joinpath(homedir(), ".cargo", "bin", "cargo"))
    isfile(cargo) || error("SameDist needs Rust's cargo, or SAMEDIST_LIBRARY set to a built $NAME")
    target = abspath(get(ENV, "CARGO_TARGET_DIR", joinpath(root, "target")))
    options = `--locked --release --lib --features capi,conv --crate-type cdylib`
    run(Cmd(`$cargo rustc $options --target-dir $target`; dir=root))
    return install(joinpath(target, "release", NAME))
end

# Pkg keeps only this package's folder, so the Rust sources must be fetched from the same place.
function git_source()::Union{Nothing,Tuple{String,String}}
    manifest = joinpath(dirname(Base.active_project()), "Manifest.toml")
    isfile(manifest) || return nothing
    entry = only(get(get(TOML.parsefile(manifest), "deps", Dict()), "SameDist", [Dict()]))
    return haskey(entry, "repo-url") ? (entry["repo-url"], entry["repo-rev"]) : nothing
end

function build_clone(url::String, revision::String)
    mktempdir() do root
        LibGit2.with(LibGit2.clone(url, root)) do repository
            is_branch = !isnothing(LibGit2.lookup_branch(repository, "origin/$revision", true))
            object = LibGit2.GitObject(repository, is_branch ? "origin/$revision" : revision)
            commit = LibGit2.GitHash(LibGit2.peel(LibGit2.GitCommit, object))
            LibGit2.checkout!(repository, string(commit))
        end
        build(root)
    end
end

checkout = normpath(@__DIR__, "..", "..", "..")
if haskey(ENV, "SAMEDIST_LIBRARY")
    install(ENV["SAMEDIST_LIBRARY"])
elseif isfile(joinpath(checkout, "include", "samedist.h"))
    build(checkout)
elseif !isnothing(git_source())
    build_clone(git_source()...)
elseif !isempty(find_library("libsamedist"))
    install(dlpath(find_library("libsamedist")))
else
    error("found neither samedist's sources nor its library; set SAMEDIST_LIBRARY to a built $NAME")
end
