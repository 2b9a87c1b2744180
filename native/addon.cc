// The bridge from Node to libtorch. One generic call reaches every ATen operator; the table of
// operators lives in TypeScript. JavaScript holds tensors as integer handles and frees them itself.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/autocast_mode.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/from_blob.h>
#include <napi.h>
#include <torch/csrc/autograd/autograd.h>

#include <cmath>

#include "arena.h"

#ifdef WITH_MPI
#include <mpi.h>
#endif

namespace {

using Call = const Napi::CallbackInfo&;

// Each worker thread that loads the addon has its own handles.
thread_local std::vector<at::Tensor> tensors;
thread_local std::vector<uint32_t> freeHandles;
thread_local std::vector<c10::OperatorHandle> operators;

Napi::Value hold(Napi::Env env, at::Tensor tensor) {
  if (!tensor.defined()) return env.Null();
  if (freeHandles.empty()) {
    freeHandles.push_back(tensors.size());
    tensors.emplace_back();
  }
  const uint32_t handle = freeHandles.back();
  freeHandles.pop_back();
  tensors[handle] = std::move(tensor);
  return Napi::Number::New(env, handle);
}

const at::Tensor& held(Napi::Value value) {
  const uint32_t handle = value.As<Napi::Number>().Uint32Value();
  TORCH_CHECK(handle < tensors.size() && tensors[handle].defined(), "no tensor has this handle");
  return tensors[handle];
}

int64_t integer(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }
bool boolean(Napi::Value value) { return value.As<Napi::Boolean>().Value(); }
std::string text(Napi::Value value) { return value.As<Napi::String>().Utf8Value(); }

template <typename Convert>
auto listOf(Napi::Value value, Convert convert) {
  const auto array = value.As<Napi::Array>();
  std::vector<std::decay_t<decltype(convert(value))>> list;
  for (uint32_t i = 0, length = array.Length(); i < length; i++) list.push_back(convert(array.Get(i)));
  return list;
}

template <typename List, typename Convert>
Napi::Value arrayOf(Napi::Env env, const List& list, Convert convert) {
  auto array = Napi::Array::New(env, list.size());
  for (uint32_t i = 0; i < list.size(); i++) array.Set(i, convert(env, list[i]));
  return array;
}

c10::IValue toArgument(Napi::Value value, const c10::TypePtr& type) {
  switch (type->kind()) {
    case c10::TypeKind::OptionalType:
      return value.IsNull() ? c10::IValue() : toArgument(value, type->containedType(0));
    case c10::TypeKind::TensorType:
      return held(value);
    case c10::TypeKind::IntType:
    case c10::TypeKind::SymIntType:
      return integer(value);
    case c10::TypeKind::FloatType:
      return value.As<Napi::Number>().DoubleValue();
    case c10::TypeKind::BoolType:
      return boolean(value);
    case c10::TypeKind::StringType:
      return text(value);
    case c10::TypeKind::DeviceObjType:
      return c10::Device(text(value));
    case c10::TypeKind::NumberType: {
      // A whole number stays whole, so that it does not turn an integer tensor into floats.
      const double number = value.As<Napi::Number>().DoubleValue();
      const bool whole = std::abs(number) < 1e15 && number == std::trunc(number);
      return whole ? c10::IValue(static_cast<int64_t>(number)) : c10::IValue(number);
    }
    case c10::TypeKind::ListType:
      if (type->containedType(0)->kind() == c10::TypeKind::TensorType) return listOf(value, held);
      return listOf(value, integer);
    default:
      TORCH_CHECK(false, "arguments of type ", type->str(), " are not supported");
  }
}

Napi::Value toResult(Napi::Env env, const c10::IValue& value) {
  if (value.isTensorList()) return arrayOf(env, value.toTensorVector(), hold);
  return hold(env, value.toTensor());
}

Napi::Value findOperator(Call call) {
  operators.push_back(
      c10::Dispatcher::singleton().findSchemaOrThrow(text(call[0]).c_str(), text(call[1]).c_str()));
  return Napi::Number::New(call.Env(), operators.size() - 1);
}

// (operator, ...arguments): an argument that is undefined takes its schema's default.
Napi::Value callOperator(Call call) {
  const auto& op = operators.at(integer(call[0]));
  torch::jit::Stack stack;
  for (const auto& argument : op.schema().arguments()) {
    const Napi::Value value = call[stack.size() + 1];
    const bool omitted = value.IsUndefined() && argument.default_value();
    stack.push_back(omitted ? *argument.default_value() : toArgument(value, argument.type()));
  }
  op.callBoxed(stack);
  return stack.size() == 1 ? toResult(call.Env(), stack[0]) : arrayOf(call.Env(), stack, toResult);
}

// (Float32Array | Int32Array, shape, device): integers widen to the 64 bits that indexing needs.
Napi::Value upload(Call call) {
  const auto array = call[0].As<Napi::TypedArray>();
  const bool isFloat = array.TypedArrayType() == napi_float32_array;
  TORCH_CHECK(isFloat || array.TypedArrayType() == napi_int32_array, "expected float32 or int32 values");
  auto* bytes = static_cast<char*>(array.ArrayBuffer().Data()) + array.ByteOffset();
  const auto length = static_cast<int64_t>(array.ElementLength());
  const auto view = at::from_blob(bytes, {length}, isFloat ? at::kFloat : at::kInt).view(listOf(call[1], integer));
  return hold(call.Env(), view.to(c10::Device(text(call[2])), isFloat ? at::kFloat : at::kLong, false, true));
}

template <typename Element>
Napi::Value copyOut(Napi::Env env, const at::Tensor& tensor) {
  auto array = Napi::TypedArrayOf<Element>::New(env, tensor.numel());
  at::from_blob(array.Data(), tensor.sizes(), c10::CppTypeToScalarType<Element>::value).copy_(tensor.detach());
  return array;
}

Napi::Value download(Call call) {
  const auto& tensor = held(call[0]);
  return tensor.is_floating_point() ? copyOut<float>(call.Env(), tensor) : copyOut<int32_t>(call.Env(), tensor);
}

Napi::Value shape(Call call) {
  return arrayOf(call.Env(), held(call[0]).sizes(),
                 [](Napi::Env env, int64_t size) { return Napi::Number::New(env, size); });
}

void release(Call call) {
  held(call[0]);
  const auto handle = static_cast<uint32_t>(integer(call[0]));
  tensors[handle].reset();
  freeHandles.push_back(handle);
}

Napi::Value liveTensors(Call call) { return Napi::Number::New(call.Env(), tensors.size() - freeHandles.size()); }

void requireGradient(Call call) { held(call[0]).set_requires_grad(true); }

// (loss, inputs): null stands for an input on which the loss does not depend.
Napi::Value gradients(Call call) {
  const auto found = torch::autograd::grad({held(call[0])}, listOf(call[1], held), {}, false, false, true);
  return arrayOf(call.Env(), found, hold);
}

// (device, record gradients, use bfloat16). Cached casts go too, since the weights may have moved.
void setMode(Call call) {
  const auto device = c10::Device(text(call[0])).type();
  c10::GradMode::set_enabled(boolean(call[1]));
  at::autocast::set_autocast_dtype(device, at::kBFloat16);
  at::autocast::set_autocast_enabled(device, boolean(call[2]));
  at::autocast::clear_cache();
}

void seed(Call call) {
  auto generator = at::globalContext().defaultGenerator(c10::Device(text(call[0])));
  generator.set_current_seed(integer(call[1]));
}

void setThreads(Call call) { at::set_num_threads(integer(call[0])); }

Napi::Value hasCuda(Call call) { return Napi::Boolean::New(call.Env(), at::hasCUDA() && at::getNumGPUs() > 0); }

Napi::Value cpuHasBfloat16(Call call) {
#ifdef __x86_64__
  return Napi::Boolean::New(call.Env(), __builtin_cpu_supports("avx512bf16"));
#else
  return Napi::Boolean::New(call.Env(), false);
#endif
}

#ifdef WITH_MPI
// Returns this process's rank. MPI ends the whole job on any failure, so its results need no checks.
Napi::Value initProcessGroup(Call call) {
  int level, rank;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return Napi::Number::New(call.Env(), rank);
}

// Replaces a tensor's values by their sums over all processes. Those on a GPU go by way of the host.
void allReduce(Call call) {
  const auto& tensor = held(call[0]);
  TORCH_CHECK(tensor.scalar_type() == at::kFloat && tensor.is_contiguous(), "expected contiguous float32 values");
  const auto host = tensor.cpu();
  MPI_Allreduce(MPI_IN_PLACE, host.data_ptr(), host.numel(), MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  if (!tensor.is_cpu()) tensor.copy_(host);
}

void destroyProcessGroup(Call) { MPI_Finalize(); }
#endif

// Turns what libtorch throws into a JavaScript error, without its C++ stack trace.
template <auto function>
auto guarded(Call call) {
  try {
    return function(call);
  } catch (const Napi::Error&) {
    throw;
  } catch (const c10::Error& error) {
    throw Napi::Error::New(call.Env(), error.what_without_backtrace());
  } catch (const std::exception& error) {
    throw Napi::Error::New(call.Env(), error.what());
  }
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  c10::SetCPUAllocator(&Arena::instance(), /*priority=*/1);
#define EXPORT(name) exports.Set(#name, Napi::Function::New(env, guarded<name>))
  EXPORT(findOperator);
  EXPORT(callOperator);
  EXPORT(upload);
  EXPORT(download);
  EXPORT(shape);
  EXPORT(release);
  EXPORT(liveTensors);
  EXPORT(requireGradient);
  EXPORT(gradients);
  EXPORT(setMode);
  EXPORT(seed);
  EXPORT(setThreads);
  EXPORT(hasCuda);
  EXPORT(cpuHasBfloat16);
#ifdef WITH_MPI
  EXPORT(initProcessGroup);
  EXPORT(allReduce);
  EXPORT(destroyProcessGroup);
#endif
  return exports;
}

}  // namespace

NODE_API_MODULE(otherwords, initialise)
