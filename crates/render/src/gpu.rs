use std::sync::Arc;

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// wgpu found no driver.
    #[error(
        "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver \
         (on Debian or Ubuntu without a GPU: mesa-vulkan-drivers)"
    )]
    NoAdapter,
    /// The driver refused.
    #[error("the graphics adapter could not be opened: {0}")]
    Device(#[from] wgpu::RequestDeviceError),
    /// The picture is larger than a texture can be.
    #[error("this graphics adapter draws pictures of up to {0} pixels a side")]
    TooLarge(u32),
    /// It ran out of memory, or was lost.
    #[error("the graphics adapter failed: {0}")]
    Failed(String),
    /// The picture did not come back.
    #[error("the picture could not be read back from the graphics adapter")]
    Readback,
}

/// An open graphics adapter. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// Makes resources.
    pub device: Arc<wgpu::Device>,
    /// Runs commands.
    pub queue: Arc<wgpu::Queue>,
    /// What it is.
    pub info: wgpu::AdapterInfo,
}

impl Gpu {
    /// The graphics APIs to try: those that `WGPU_BACKEND` names, or all but OpenGL.
    pub fn backends() -> wgpu::Backends {
        wgpu::util::backend_bits_from_env().unwrap_or(wgpu::Backends::PRIMARY)
    }

    /// What to ask of an adapter: wgpu's defaults, but buffers and textures as large as it has.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let limits = wgpu::Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            max_storage_buffers_per_shader_stage: 5,
            ..wgpu::Limits::downlevel_defaults()
        };
        wgpu::DeviceDescriptor { required_limits: limits.using_resolution(adapter.limits()), ..Default::default() }
    }

    /// Opens the best adapter, with no window.
    pub fn headless() -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends: Self::backends(), ..Default::default() });
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).ok_or(Error::NoAdapter)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Self::descriptor(&adapter), None))?;
        Ok(Self::new(device.into(), queue.into(), adapter.get_info()))
    }

    /// Takes up a device that is open. From then on its errors go to [`Gpu::guarded`].
    pub fn new(device: Arc<wgpu::Device>, queue: Arc<wgpu::Queue>, info: wgpu::AdapterInfo) -> Self {
        device.on_uncaptured_error(Box::new(|error| {
            let words = match error {
                wgpu::Error::OutOfMemory { .. } => "it has too little memory for this scene".into(),
                other => Vec::from_iter(other.to_string().split_whitespace()).join(" "),
            };
            std::panic::resume_unwind(Box::new(words))
        }));
        Self { device, queue, info }
    }

    /// What `work` gives, unless the adapter fails in it. wgpu can report a lost device only by unwinding.
    pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
        spinney_core::caught(work).map_err(Error::Failed)
    }

    /// The most items of this many bytes that one buffer can hold.
    pub(crate) fn most_items(&self, bytes: usize) -> usize {
        usize::try_from(self.device.limits().max_buffer_size).unwrap_or(usize::MAX) / bytes
    }

    /// Whether the CPU stands in for a graphics card.
    pub(crate) fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// The most triangles to draw in a frame. More would stall the window or trip the driver's watchdog.
    pub(crate) fn triangle_budget(&self) -> u64 {
        if self.is_software() { 4_000_000 } else { 200_000_000 }
    }
}
