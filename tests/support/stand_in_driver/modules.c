/* PTX is compiled by a child process into a shared library, which is cached and loaded here. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"

enum { MAX_THREADS_ATTRIBUTE = 0 };

typedef struct Module {
    struct Module *next;
    const Program *program;
    u64 tables;
} Module;

static Module *modules;
static Function *functions;

static u64 fnv_hash(const char *text) {
    u64 hash = 0xCBF29CE484222325;
    while (*text) hash = (hash ^ (u8)*text++) * 0x100000001B3;
    return hash;
}

/* Leaves the library in place if the PTX is understood. Otherwise the child says what is wrong. */
static void compile(const char *ptx, char *library) {
    char source[] = CACHE "/XXXXXX";
    int file = mkostemp(source, O_CLOEXEC);
    if (file < 0) return perror(source);
    dprintf(file, "%s", ptx);
    close(file);

    char *command[] = {PYTHON, "-ESm", "tests.support.stand_in_driver", source, library, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, PROJECT);
    pid_t child;
    if ((errno = posix_spawn(&child, PYTHON, &actions, NULL, command, environ))) perror(PYTHON);
    else while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {}
    posix_spawn_file_actions_destroy(&actions);
    unlink(source);
}

API cuModuleLoadData(Module **result, const void *ptx) {
    TRY(check_context());
    REQUIRE(result && ptx, INVALID_VALUE);
    char path[sizeof CACHE + 32];
    sprintf(path, "%s/%016lx.so", CACHE, fnv_hash(ptx));
    if (access(path, F_OK)) compile(ptx, path);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library, INVALID_PTX);

    LOCK;
    Module module = {modules, dlsym(library, "program")};
    u64 size = module.program->tables_size;
    if (size) {
        TRY(allocate(&module.tables, size));
        memcpy(storage_of(module.tables), module.program->tables, size);
    }
    *result = modules = memcpy(malloc(sizeof module), &module, sizeof module);
    return SUCCESS;
}

static bool is_module(const Module *handle) {
    EACH(module, modules) if (module == handle) return true;
    return false;
}

bool is_function(const Function *handle) {
    EACH(function, functions) if (function == handle) return true;
    return false;
}

API cuModuleGetFunction(Function **result, Module *module, const char *name) {
    ENTER;
    REQUIRE(is_module(module), INVALID_HANDLE);
    const Kernel *kernel = module->program->kernels;
    while (kernel->name && strcmp(kernel->name, name)) kernel++;
    REQUIRE(kernel->name, NOT_FOUND);
    Function function = {functions, kernel, module->tables};
    *result = functions = memcpy(malloc(sizeof function), &function, sizeof function);
    return SUCCESS;
}

API cuFuncGetAttribute(int *value, int attribute, Function *function) {
    ENTER;
    REQUIRE(is_function(function), INVALID_HANDLE);
    REQUIRE(attribute == MAX_THREADS_ATTRIBUTE, INVALID_VALUE);
    *value = function->kernel->max_threads;
    return SUCCESS;
}
