#include "nettrace-known-events.h"

#define CLR " u16:ClrInstanceID"
#define BULK "u32:Index u32:Count" CLR
#define MARK "u32:HeapNum" CLR
#define WORKERS "u32:ActiveWorkerThreadCount u32:RetiredWorkerThreadCount" CLR
#define IO_THREADS "u32:IOThreadCount u32:RetiredIOThreads" CLR
#define OVERLAPPED "ptr:NativeOverlapped ptr:Overlapped"
#define SAMPLED_OBJECT "ptr:Address ptr:TypeID u32:ObjectCountForTypeSample u64:TotalSizeForTypeSample" CLR
#define METHOD \
  "x64:MethodID x64:ModuleID x64:MethodStartAddress u32:MethodSize x32:MethodToken x32:MethodFlags"
#define METHOD_NAME " str:MethodNamespace str:MethodName str:MethodSignature"
#define SHORT_METHOD METHOD CLR " u64:ReJITID"
#define NAMED_METHOD METHOD METHOD_NAME CLR " u64:ReJITID"
#define IL_MAP "x64:MethodID u64:ReJITID u8:MethodExtent u16:CountOfMapEntries"
#define MODULE_PATHS " x32:ModuleFlags u32:Reserved str:ModuleILPath str:ModuleNativePath" CLR
#define DOMAIN_MODULE "x64:ModuleID x64:AssemblyID x64:AppDomainID" MODULE_PATHS
#define MODULE                                                                               \
  "x64:ModuleID x64:AssemblyID" MODULE_PATHS " guid:ManagedPdbSignature u32:ManagedPdbAge "  \
  "str:ManagedPdbBuildPath guid:NativePdbSignature u32:NativePdbAge str:NativePdbBuildPath " \
  "str:NativeBuildId"
#define ASSEMBLY \
  "x64:AssemblyID x64:AppDomainID x64:BindingID x32:AssemblyFlags str:FullyQualifiedAssemblyName" CLR
#define DOMAIN "x64:AppDomainID x32:AppDomainFlags str:AppDomainName u32:AppDomainIndex" CLR
#define THREAD "x64:ManagedThreadID x64:AppDomainID x32:Flags u32:ManagedThreadIndex u32:OSThreadID" CLR
#define HANDLER "x64:EntryEIP x64:MethodID str:MethodName" CLR
#define RUNTIME                                                                               \
  "u16:ClrInstanceID u16:Sku u16:BclMajorVersion u16:BclMinorVersion u16:BclBuildNumber "     \
  "u16:BclQfeNumber u16:VMMajorVersion u16:VMMinorVersion u16:VMBuildNumber u16:VMQfeNumber " \
  "x32:StartupFlags u8:StartupMode str:CommandLine guid:ComObjectGuid str:RuntimeDllPath"
#define BEING_COMPILED \
  "str:MethodBeingCompiledNamespace str:MethodBeingCompiledName str:MethodBeingCompiledNameSignature"
#define INLINING                                                                   \
  BEING_COMPILED " str:InlinerNamespace str:InlinerName str:InlinerNameSignature " \
                 "str:InlineeNamespace str:InlineeName str:InlineeNameSignature"
#define TAIL_CALL                                                               \
  BEING_COMPILED " str:CallerNamespace str:CallerName str:CallerNameSignature " \
                 "str:CalleeNamespace str:CalleeName str:CalleeNameSignature bool:TailPrefix"
#define LOADING "u16:ClrInstanceID str:AssemblyName"
#define LOAD_REQUEST                                                          \
  LOADING " str:AssemblyPath str:RequestingAssembly str:AssemblyLoadContext " \
          "str:RequestingAssemblyLoadContext"
#define LOAD_RESULT " str:ResultAssemblyName str:ResultAssemblyPath"
#define CHECKPOINT "u16:ClrInstanceID str:Name i64:Timestamp"
#define TIERING "u16:ClrInstanceID x32:Flags"

static const NettraceKnownEvent runtime_events[] = {
  { 1, "GCStart", "u32:Count u32:Depth u32:Reason u32:Type" CLR " u64:ClientSequenceNumber" },
  { 2, "GCStop", "u32:Count u32:Depth" CLR },
  { 3, "GCRestartEEStop", "u16:ClrInstanceID" },
  { 4, "GCHeapStats",
    "u64:GenerationSize0 u64:TotalPromotedSize0 u64:GenerationSize1 u64:TotalPromotedSize1 "
    "u64:GenerationSize2 u64:TotalPromotedSize2 u64:GenerationSize3 u64:TotalPromotedSize3 "
    "u64:FinalizationPromotedSize u64:FinalizationPromotedCount u32:PinnedObjectCount "
    "u32:SinkBlockCount u32:GCHandleCount" CLR " u64:GenerationSize4 u64:TotalPromotedSize4" },
  { 5, "GCCreateSegment", "x64:Address u64:Size u32:Type" CLR },
  { 6, "GCFreeSegment", "x64:Address" CLR },
  { 7, "GCRestartEEStart", "u16:ClrInstanceID" },
  { 8, "GCSuspendEEStop", "u16:ClrInstanceID" },
  { 9, "GCSuspendEEStart", "u32:Reason i32:Count" CLR },
  { 10, "GCAllocationTick",
    "u32:AllocationAmount u32:AllocationKind" CLR " u64:AllocationAmount64 ptr:TypeID "
    "str:TypeName u32:HeapIndex ptr:Address u64:ObjectSize" },
  { 11, "GCCreateConcurrentThread", "u16:ClrInstanceID" },
  { 12, "GCTerminateConcurrentThread", "u16:ClrInstanceID" },
  { 13, "GCFinalizersStop", "u32:Count" CLR },
  { 14, "GCFinalizersStart", "u16:ClrInstanceID" },
  { 15, "TypeBulkType", "u32:Count" CLR },
  { 16, "GCBulkRootEdge", BULK },
  { 17, "GCBulkRootConditionalWeakTableElementEdge", BULK },
  { 18, "GCBulkNode", BULK },
  { 19, "GCBulkEdge", BULK },
  { 20, "GCSampledObjectAllocation", SAMPLED_OBJECT },
  { 21, "GCBulkSurvivingObjectRanges", BULK },
  { 22, "GCBulkMovedObjectRanges", BULK },
  { 23, "GCGenerationRange", "u8:Generation ptr:RangeStart u64:RangeUsedLength u64:RangeReservedLength" CLR },
  { 25, "GCMarkStackRoots", MARK },
  { 26, "GCMarkFinalizeQueueRoots", MARK },
  { 27, "GCMarkHandles", MARK },
  { 28, "GCMarkCards", MARK },
  { 29, "GCFinalizeObject", "ptr:TypeID ptr:ObjectID" CLR },
  { 30, "GCSetGCHandle", "ptr:HandleID ptr:ObjectID u32:Kind u32:Generation x64:AppDomainID" CLR },
  { 31, "GCDestoryGCHandle", "ptr:HandleID" CLR },
  { 32, "GCSampledObjectAllocation", SAMPLED_OBJECT },
  { 33, "GCPinObjectAtGCTime", "ptr:HandleID ptr:ObjectID u64:ObjectSize str:TypeName" CLR },
  { 35, "GCTriggered", "u32:Reason" CLR },
  { 36, "GCBulkRootCCW", "u32:Count" CLR },
  { 37, "GCBulkRCW", "u32:Count" CLR },
  { 38, "GCBulkRootStaticVar", "u32:Count x64:AppDomainID" CLR },
  { 39, "GCDynamicEvent", "str:Name u32:DataSize" },
  { 44, "IOThreadCreationStart", IO_THREADS },
  { 45, "IOThreadCreationStop", IO_THREADS },
  { 46, "IOThreadRetirementStart", IO_THREADS },
  { 47, "IOThreadRetirementStop", IO_THREADS },
  { 50, "ThreadPoolWorkerThreadStart", WORKERS },
  { 51, "ThreadPoolWorkerThreadStop", WORKERS },
  { 52, "ThreadPoolWorkerThreadRetirementStart", WORKERS },
  { 53, "ThreadPoolWorkerThreadRetirementStop", WORKERS },
  { 54, "ThreadPoolWorkerThreadAdjustmentSample", "f64:Throughput" CLR },
  { 55, "ThreadPoolWorkerThreadAdjustmentAdjustment",
    "f64:AverageThroughput u32:NewWorkerThreadCount u32:Reason" CLR },
  { 56, "ThreadPoolWorkerThreadAdjustmentStats",
    "f64:Duration f64:Throughput f64:ThreadWave f64:ThroughputWave "
    "f64:ThroughputErrorEstimate f64:AverageThroughputErrorEstimate f64:ThroughputRatio f64:Confidence "
    "f64:NewControlSetting u16:NewThreadWaveMagnitude" CLR },
  { 57, "ThreadPoolWorkerThreadWait", WORKERS },
  { 58, "YieldProcessorMeasurement", "u16:ClrInstanceID f64:NsPerYield f64:EstablishedNsPerYield" },
  { 59, "ThreadPoolMinMaxThreads",
    "u16:MinWorkerThreads u16:MaxWorkerThreads u16:MinIOCompletionThreads u16:MaxIOCompletionThreads" CLR },
  { 60, "ThreadPoolWorkingThreadCountStart", "u32:Count" CLR },
  { 61, "ThreadPoolEnqueue", "ptr:WorkID" CLR },
  { 62, "ThreadPoolDequeue", "ptr:WorkID" CLR },
  { 63, "ThreadPoolIOEnqueue", OVERLAPPED " bool:MultiDequeues" CLR },
  { 64, "ThreadPoolIODequeue", OVERLAPPED CLR },
  { 65, "ThreadPoolIOPack", OVERLAPPED CLR },
  { 70, "ThreadCreating", "ptr:ID" CLR },
  { 71, "ThreadRunning", "ptr:ID" CLR },
  { 72, "MethodMethodDetails",
    "x64:MethodID x64:TypeID x32:MethodToken u32:TypeParameterCount x64:LoaderModuleID" },
  { 73, "TypeLoadStart", "u32:TypeLoadStartID" CLR },
  { 74, "TypeLoadStop", "u32:TypeLoadStartID" CLR " u16:LoadLevel x64:TypeID str:TypeName" },
  { 80, "ExceptionStart",
    "str:ExceptionType str:ExceptionMessage ptr:ExceptionEIP x32:ExceptionHRESULT x16:ExceptionFlags" CLR },
  { 81, "ContentionStart",
    "u8:ContentionFlags" CLR " ptr:LockID ptr:AssociatedObjectID u64:LockOwnerThreadID" },
  { 82, "ClrStackWalk", "u16:ClrInstanceID" },
  { 83, "AppDomainResourceManagementMemAllocated", "x64:AppDomainID u64:Allocated" CLR },
  { 84, "AppDomainResourceManagementMemSurvived", "x64:AppDomainID u64:Survived u64:ProcessSurvived" CLR },
  { 85, "AppDomainResourceManagementThreadCreated", THREAD },
  { 86, "AppDomainResourceManagementThreadTerminated", "x64:ManagedThreadID x64:AppDomainID" CLR },
  { 87, "AppDomainResourceManagementDomainEnter", "x64:ManagedThreadID x64:AppDomainID" CLR },
  { 88, "ILStubStubGenerated",
    "u16:ClrInstanceID x64:ModuleID x64:StubMethodID x32:StubFlags x32:ManagedInteropMethodToken "
    "str:ManagedInteropMethodNamespace str:ManagedInteropMethodName str:ManagedInteropMethodSignature "
    "str:NativeMethodSignature str:StubMethodSignature str:StubMethodILCode" },
  { 89, "ILStubStubCacheHit",
    "u16:ClrInstanceID x64:ModuleID x64:StubMethodID x32:ManagedInteropMethodToken "
    "str:ManagedInteropMethodNamespace str:ManagedInteropMethodName str:ManagedInteropMethodSignature" },
  { 90, "ContentionLockCreated", "ptr:LockID ptr:AssociatedObjectID" CLR },
  { 91, "ContentionStop", "u8:ContentionFlags" CLR " f64:DurationNs" },
  { 141, "MethodLoad", SHORT_METHOD },
  { 142, "MethodUnload", SHORT_METHOD },
  { 143, "MethodLoadVerbose", NAMED_METHOD },
  { 144, "MethodUnloadVerbose", NAMED_METHOD },
  { 145, "MethodJittingStarted",
    "x64:MethodID x64:ModuleID x32:MethodToken u32:MethodILSize" METHOD_NAME CLR },
  { 146, "MethodMemoryAllocatedForJitCode",
    "x64:MethodID x64:ModuleID u64:JitHotCodeRequestSize u64:JitRODataRequestSize "
    "u64:AllocatedSizeForJitCode x32:JitAllocFlag" CLR },
  { 151, "LoaderDomainModuleLoad", DOMAIN_MODULE },
  { 152, "LoaderModuleLoad", MODULE },
  { 153, "LoaderModuleUnload", MODULE },
  { 154, "LoaderAssemblyLoad", ASSEMBLY },
  { 155, "LoaderAssemblyUnload", ASSEMBLY },
  { 156, "LoaderAppDomainLoad", DOMAIN },
  { 157, "LoaderAppDomainUnload", DOMAIN },
  { 159, "MethodR2RGetEntryPoint", "x64:MethodID" METHOD_NAME " x64:EntryPoint" CLR },
  { 160, "MethodR2RGetEntryPointStart", "x64:MethodID" CLR },
  { 185, "MethodInliningSucceeded", INLINING CLR },
  { 187, "RuntimeStart", RUNTIME },
  { 188, "MethodTailCallSucceeded", TAIL_CALL " u32:TailCallType" CLR },
  { 189, "MethodTailCallFailed", TAIL_CALL },
  { 190, "MethodILToNativeMap", IL_MAP },
  { 192, "MethodInliningFailed", INLINING " bool:FailAlways str:FailReason" CLR },
  { 200, "Event200", "u64:BytesAllocated" CLR },
  { 201, "Event201", "u64:BytesFreed" CLR },
  { 202, "GCMarkWithType", MARK " u32:Type u64:Promoted" },
  { 203, "GCJoin", "u32:Heap u32:JoinTime u32:JoinType" CLR " u32:ID" },
  { 204, "GCPerHeapHistory",
    "u16:ClrInstanceID ptr:FreeListAllocated ptr:FreeListRejected ptr:EndOfSegAllocated "
    "ptr:CondemnedAllocated ptr:PinnedAllocated ptr:PinnedAllocatedAdvance u32:RunningFreeListEfficiency "
    "x32:CondemnReasons0 x32:CondemnReasons1 x32:CompactMechanisms x32:ExpandMechanisms u32:HeapIndex "
    "ptr:ExtraGen0Commit u32:Count" },
  { 205, "GCGlobalHeapHistory",
    "u64:FinalYoungestDesired i32:NumHeaps u32:CondemnedGeneration u32:Gen0ReductionCount "
    "u32:Reason x32:GlobalMechanisms" CLR
    " u32:PauseMode u32:MemoryPressure x32:CondemnReasons0 x32:CondemnReasons1 u32:Count" },
  { 206, "GCGenAwareBegin", "u32:Count" CLR },
  { 207, "GCGenAwareEnd", "u32:Count" CLR },
  { 208, "GCLOHCompact", "u16:ClrInstanceID u16:Count" },
  { 209, "GCFitBucketInfo", "u16:ClrInstanceID u16:BucketKind u64:TotalSize u16:Count" },
  { 250, "ExceptionCatchStart", HANDLER },
  { 251, "ExceptionCatchStop", "" },
  { 252, "ExceptionFinallyStart", HANDLER },
  { 253, "ExceptionFinallyStop", "" },
  { 254, "ExceptionFilterStart", HANDLER },
  { 255, "ExceptionFilterStop", "" },
  { 256, "ExceptionStop", "" },
  { 260, "CodeSymbolsStart", "x64:ModuleId u16:TotalChunks u16:ChunkNumber u32:ChunkLength" },
  { 270, "EventSourceEvent", "i32:EventID str:Name str:EventSourceName str:Payload" },
  { 280, "TieredCompilationSettings", TIERING },
  { 281, "TieredCompilationPause", "u16:ClrInstanceID" },
  { 282, "TieredCompilationResume", "u16:ClrInstanceID u32:NewMethodCount" },
  { 283, "TieredCompilationBackgroundJitStart", "u16:ClrInstanceID u32:PendingMethodCount" },
  { 284, "TieredCompilationBackgroundJitStop",
    "u16:ClrInstanceID u32:PendingMethodCount u32:JittedMethodCount" },
  { 290, "AssemblyLoaderStart", LOAD_REQUEST },
  { 291, "AssemblyLoaderStop", LOAD_REQUEST " bool:Success" LOAD_RESULT " bool:Cached" },
  { 292, "AssemblyLoaderResolutionAttempted",
    LOADING " u16:Stage str:AssemblyLoadContext u16:Result" LOAD_RESULT " str:ErrorMessage" },
  { 293, "AssemblyLoaderAssemblyLoadContextResolvingHandlerInvoked",
    LOADING " str:HandlerName str:AssemblyLoadContext" LOAD_RESULT },
  { 294, "AssemblyLoaderAppDomainAssemblyResolveHandlerInvoked", LOADING " str:HandlerName" LOAD_RESULT },
  { 295, "AssemblyLoaderAssemblyLoadFromResolveHandlerInvoked",
    LOADING " bool:IsTrackedLoad str:RequestingAssemblyPath str:ComputedRequestedAssemblyPath" },
  { 296, "AssemblyLoaderKnownPathProbed", "u16:ClrInstanceID str:FilePath u16:Source x32:Result" },
  { 297, "JitInstrumentationDataInstrumentationData",
    "u16:ClrInstanceID x32:MethodFlags u32:DataSize x64:MethodID" },
  { 298, "JitInstrumentationDataVerboseInstrumentationData",
    "u16:ClrInstanceID x32:MethodFlags u32:DataSize x64:MethodID x64:ModuleID x32:MethodToken" METHOD_NAME },
  { 300, "ExecutionCheckpointExecutionCheckpoint", CHECKPOINT },
  { 301, "WaitHandleWaitStart", "u8:WaitSource ptr:AssociatedObjectID" CLR },
  { 302, "WaitHandleWaitStop", "u16:ClrInstanceID" },
  { 303, "AllocationSampling",
    "u32:AllocationKind" CLR " ptr:TypeID str:TypeName ptr:Address u64:ObjectSize u64:SampledByteOffset" },
  { 0 },
};

static const NettraceKnownEvent rundown_events[] = {
  { 10, "GCSettingsRundown",
    "u64:HardLimit u64:LOHThreshold u64:PhysicalMemoryConfig u64:Gen0MinBudgetConfig "
    "u64:Gen0MaxBudgetConfig u32:HighMemPercentConfig x32:BitSettings" CLR },
  { 141, "MethodDCStart", SHORT_METHOD },
  { 142, "MethodDCStop", SHORT_METHOD },
  { 143, "MethodDCStartVerbose", NAMED_METHOD },
  { 144, "MethodDCStopVerbose", NAMED_METHOD },
  { 145, "MethodDCStartComplete", "u16:ClrInstanceID" },
  { 146, "MethodDCStopComplete", "u16:ClrInstanceID" },
  { 147, "MethodDCStartInit", "u16:ClrInstanceID" },
  { 148, "MethodDCStopInit", "u16:ClrInstanceID" },
  { 149, "MethodILToNativeMapDCStart", IL_MAP },
  { 150, "MethodILToNativeMapDCStop", IL_MAP },
  { 151, "LoaderDomainModuleDCStart", DOMAIN_MODULE },
  { 152, "LoaderDomainModuleDCStop", DOMAIN_MODULE },
  { 153, "LoaderModuleDCStart", MODULE },
  { 154, "LoaderModuleDCStop", MODULE },
  { 155, "LoaderAssemblyDCStart", ASSEMBLY },
  { 156, "LoaderAssemblyDCStop", ASSEMBLY },
  { 157, "LoaderAppDomainDCStart", DOMAIN },
  { 158, "LoaderAppDomainDCStop", DOMAIN },
  { 159, "LoaderThreadDCStop", THREAD },
  { 187, "RuntimeStart", RUNTIME },
  { 280, "TieredCompilationRundownSettingsDCStart", TIERING },
  { 300, "ExecutionCheckpointRundownExecutionCheckpointDCEnd", CHECKPOINT },
  { 0 },
};

static const NettraceKnownEvent sampler_events[] = { { 0, "ThreadSample", "u32:Type" }, { 0 } };

static const NettraceKnownEvent private_events[] = {
  { 199, "GCPinPlugAtGCTime", "ptr:PlugStart ptr:PlugEnd ptr:GapBeforeSize" CLR },
  { 0 },
};

const NettraceKnownEvent *
nettrace_find_known_event (NettraceProvider provider, guint32 id)
{
  static const NettraceKnownEvent *const tables[] = {
    [NETTRACE_PROVIDER_RUNTIME] = runtime_events,
    [NETTRACE_PROVIDER_RUNDOWN] = rundown_events,
    [NETTRACE_PROVIDER_SAMPLER] = sampler_events,
    [NETTRACE_PROVIDER_PRIVATE] = private_events,
  };

  for (const NettraceKnownEvent *event = tables[provider]; event != NULL && event->name != NULL; event++)
    if (event->id == id)
      return event;
  return NULL;
}
