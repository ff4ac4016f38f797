# One library per folder. A folder may use only the folders that it names, and those below them.
# One that names headers to PRECOMPILE passes them on to the folders that are added after it. In angle brackets
# they are named without the checkout's own path, so ccache serves every checkout on a machine.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  if(arg_PRECOMPILE)
    target_precompile_headers(${name} PRIVATE ${precompiled} ${arg_PRECOMPILE})
    set(precompiled ${precompiled} ${arg_PRECOMPILE} PARENT_SCOPE)
    set(precompiler ${name} PARENT_SCOPE)
  else()
    target_precompile_headers(${name} REUSE_FROM ${precompiler})
  endif()
endfunction()

# Declares the function that each runner's profile.cc or driver.cc defines, so that adding the file is all it takes.
function(add_registry type)
  string(TOUPPER ${type}S macro)
  string(TOLOWER ${type} name)
  file(GLOB calls CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/runners runners/*/${name}.cc)
  list(TRANSFORM calls REPLACE "/.*$" "_${name}()")
  foreach(call IN LISTS calls)
    string(APPEND declarations "${type} ${call};\n")
  endforeach()
  list(JOIN calls ", " calls)
  configure_file(registry.h.in generated/${name}_registry.h @ONLY)
endfunction()

# Defines `std::string_view function()` in a library, to give the text of a file.
function(embed library file function)
  file(READ ${file} content)
  configure_file(embedded.cc.in generated/${function}.cc @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_sources(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cc)
endfunction()

# The same for several files, as a map from their names.
function(embed_all library function)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(READ ${file} content)
    string(APPEND entries "{\"${name}\", R\"embedded(${content})embedded\"sv},\n")
  endforeach()
  configure_file(embedded_files.cc.in generated/${function}.cc @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_sources(${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cc)
endfunction()

set(json nlohmann_json::nlohmann_json)
add_folder(base USES fmt::fmt LIBRARIES ICU::uc OpenSSL::Crypto PkgConfig::xxhash PkgConfig::zstd
  PRECOMPILE <algorithm> <array> <deque> <filesystem> <functional> <map> <memory> <optional> <set>
  <span> <string> <unordered_map> <variant> <vector> <fmt/format.h> <nlohmann/json.hpp> <re2/re2.h>)
add_folder(system USES base LIBRARIES ZLIB::ZLIB)
add_folder(domain USES base LIBRARIES ${json} PkgConfig::re2)
add_folder(evidence USES domain LIBRARIES ${json} PkgConfig::re2 tomlplusplus::tomlplusplus)
add_folder(impact USES evidence)
add_folder(faults USES impact LIBRARIES PkgConfig::re2)
add_folder(predict USES domain LIBRARIES ${json} PkgConfig::re2
  PRECOMPILE <base/error.h> <base/sorted.h> <base/text.h> <domain/plan.h> <domain/rules.h> <domain/session_record.h>)
add_folder(select USES evidence LIBRARIES PkgConfig::re2)
add_folder(verdict USES domain)
add_folder(health USES verdict LIBRARIES PkgConfig::re2)
add_folder(replay USES predict select verdict)
add_folder(store USES domain LIBRARIES SQLite::SQLite3)
add_folder(checkout USES faults system LIBRARIES ${json} PkgConfig::re2 tomlplusplus::tomlplusplus)
add_folder(reports USES domain system LIBRARIES ${json} LibXml2::LibXml2 OpenSSL::Crypto PkgConfig::re2 ZLIB::ZLIB)
add_folder(runners USES checkout reports verdict LIBRARIES ${json} PkgConfig::re2)
add_folder(service USES store health predict select system PRECOMPILE <service/service.h>)
add_folder(wire USES service LIBRARIES ${json})
add_folder(client USES wire LIBRARIES ${json} PkgConfig::re2)
add_folder(server USES client replay runners LIBRARIES ${json} Boost::headers OpenSSL::SSL PkgConfig::re2)
add_folder(setup USES domain LIBRARIES ${json} PkgConfig::re2)
add_folder(execute USES client runners setup LIBRARIES ${json} PkgConfig::re2)
add_folder(cli USES execute server LIBRARIES ${json} CLI11::CLI11 PkgConfig::re2)
# These are loaded late, so only their headers are needed here.
target_include_directories(system SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
target_include_directories(store SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
target_include_directories(client SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_include_directories(predict SYSTEM PRIVATE ${xgboost_include})

# They spend no time worth optimising for, and would take twice as long to build.
foreach(folder cli server setup)
  target_compile_options(${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_registry(Profile)
add_registry(Driver)

set_source_files_properties(base/version.cc PROPERTIES COMPILE_DEFINITIONS SMART_TESTS_VERSION="${PROJECT_VERSION}")

embed(predict predict/prior.txt built_in_prior_text)
embed(predict predict/source_weights.txt source_weights_text)
file(GLOB plugins CONFIGURE_DEPENDS runners/*/*)
list(FILTER plugins EXCLUDE REGEX "\\.(cc|h)$")
embed_all(runners plugins ${plugins})
file(GLOB pipelines CONFIGURE_DEPENDS setup/pipelines/*)
embed_all(setup pipeline_templates ${pipelines})
file(GLOB web_files CONFIGURE_DEPENDS server/dashboard/web/*)
embed_all(server web_files ${web_files} ${chart_js})
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/generated/web_files.cc PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

add_executable(smart-tests cli/main.cc)
target_link_libraries(smart-tests PRIVATE cli)
# A fifth of the time went to glibc's allocator. The sanitizers need their own.
target_link_libraries(smart-tests PRIVATE "$<$<CONFIG:Release>:-Wl,--push-state,--no-as-needed;${mimalloc_library};-Wl,--pop-state>")
target_compile_definitions(smart-tests PRIVATE $<$<CONFIG:Release>:SMART_TESTS_MIMALLOC>)
set_target_properties(smart-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_command(TARGET smart-tests POST_BUILD COMMAND smart-tests manual > ${PROJECT_BINARY_DIR}/smart-tests.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/smart-tests.1)
